//! The built-in scans, at their default configs.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::Pod;
use hipprim::{Key, Operator, ScanByKey, ScanByKeyConfig, Stream, bf16, f16, op};
use hipprim_tests::{around, assert_holds, data, dirty_scratch, for_each_key, reference, stream};

/// Scans inclusively into an output, then exclusively in place, with scratch of exactly the queried size.
pub fn check<K: Key + PartialEq, V: Pod>(
    stream: &Stream,
    keys: &[K],
    values: &[V],
    init: V,
    (op, plain): (impl Operator<V, Output = V> + Copy, fn(V, V) -> V),
    config: Option<ScanByKeyConfig>,
) {
    let (len, scan) = (keys.len(), config.into_iter().fold(ScanByKey::new(), ScanByKey::config));
    let mut scratch =
        dirty_scratch(stream, &scan.layout::<K, V>(op, len, stream.device().arch()).unwrap());
    let mut scan = scan.scratch(&mut scratch);
    let (device_keys, mut device_values) =
        (stream.upload(keys).unwrap(), stream.upload(values).unwrap());
    let mut output = stream.upload(&data::noise(len, 1)).unwrap();
    let case = format!(
        "{len} {} keys, {}, {config:?}",
        std::any::type_name::<K>(),
        std::any::type_name_of_val(&op)
    );

    scan.inclusive(stream, &device_keys, &device_values, &mut output, op).unwrap();
    assert_holds(
        &output,
        &reference::scan(keys, values, None, plain),
        format_args!("inclusive, {case}"),
    );
    scan.exclusive_in_place(stream, &device_keys, &mut device_values, init, op).unwrap();
    assert_holds(
        &device_values,
        &reference::scan(keys, values, Some(init), plain),
        format_args!("exclusive, {case}"),
    );
}

pub const WRAPPING_SUM: (op::Sum, fn(u32, u32) -> u32) = (op::Sum, u32::wrapping_add);

const LEN: usize = 17_001;

#[test]
fn every_integer_operator_and_type() {
    let (stream, keys) = (stream(), data::segments::<u32>(LEN, 40, 2));
    macro_rules! check_all {
        ($($value:ty),*) => {$({
            let values = data::keys::<$value>(LEN, 3);
            let odd: Vec<_> = values.iter().map(|value| value | 1).collect();
            check(&stream, &keys, &values, 9, (op::Sum, <$value>::wrapping_add), None);
            check(&stream, &keys, &odd, 9, (op::Product, <$value>::wrapping_mul), None);
            check(&stream, &keys, &values, 9, (op::Min, reference::min), None);
            check(&stream, &keys, &values, 9, (op::Max, reference::max), None);
            check(&stream, &keys, &values, !9, (op::And, BitAnd::bitand), None);
            check(&stream, &keys, &values, 9, (op::Or, BitOr::bitor), None);
            check(&stream, &keys, &values, 9, (op::Xor, BitXor::bitxor), None);
        })*};
    }
    check_all!(u8, i8, u16, i16, u32, i32, u64, i64);
}

#[test]
fn every_float_operator_and_type() {
    let (stream, keys) = (stream(), data::segments::<u32>(LEN, 20, 4));
    macro_rules! check_all {
        ($($value:ty: $from_f32:expr),*) => {$({
            let terms = data::small(LEN, -3..=3, 5, |n| $from_f32(n as f32));
            let factors = data::small(LEN, 0..=15, 6, |n| $from_f32([2.0, 0.5, -1.0].get(n as usize).copied().unwrap_or(1.0f32)));
            let awkward = data::keys::<$value>(LEN, 7);
            check(&stream, &keys, &terms, $from_f32(9.0f32), (op::Sum, |a, b| a + b), None);
            check(&stream, &keys, &factors, $from_f32(3.0f32), (op::Product, |a, b| a * b), None);
            check(&stream, &keys, &awkward, $from_f32(f32::NAN), (op::Min, reference::min), None);
            check(&stream, &keys, &awkward, $from_f32(-0.0f32), (op::Max, reference::max), None);
        })*};
    }
    check_all!(f16: f16::from_f32, bf16: bf16::from_f32, f32: f32::from, f64: f64::from);
}

#[test]
fn half_floats_round_as_the_half_crate_does() {
    let stream = stream();
    let keys: Vec<u32> = (0..20_000).map(|index| index / 2).collect();
    macro_rules! check_pairs {
        ($($value:ty),*) => {$({
            let values: Vec<_> = data::keys::<$value>(keys.len(), 8).into_iter().map(|value| if value.is_finite() { value } else { <$value>::MAX }).collect();
            check(&stream, &keys, &values, <$value>::ONE, (op::Sum, |a, b| a + b), None);
            check(&stream, &keys, &values, <$value>::ONE, (op::Product, |a, b| a * b), None);
        })*};
    }
    check_pairs!(f16, bf16);
}

#[test]
fn min_and_max_ignore_nan_and_break_ties_as_documented() {
    let stream = stream();
    let (keys, values) =
        (stream.zeros::<u8>(4).unwrap(), stream.upload(&[f32::NAN, 0.0, -0.0, f32::NAN]).unwrap());
    let mut output = stream.zeros(4).unwrap();
    hipprim::inclusive_scan_by_key(&stream, &keys, &values, &mut output, op::Min).unwrap();
    assert_holds(&output, &[f32::NAN, 0.0, -0.0, -0.0], "min");
    hipprim::exclusive_scan_by_key(&stream, &keys, &values, &mut output, -1.0, op::Max).unwrap();
    assert_holds(&output, &[-1.0, -1.0, 0.0, 0.0], "max");
}

#[test]
fn every_key_type() {
    fn check_key<K: Key + PartialEq>(stream: &Stream) {
        let mut keys = data::segments::<K>(LEN, 3, 9);
        // Every awkward value next to every other: the zeros are one segment, and each NaN its own.
        let awkward = data::awkward::<K>();
        keys.splice(..0, awkward.iter().flat_map(|&a| awkward.iter().flat_map(move |&b| [a, b])));
        check(stream, &keys, &data::noise(keys.len(), 10), 5, WRAPPING_SUM, None);

        let mut ids = stream.zeros::<u32>(keys.len()).unwrap();
        hipprim::segment_ids(stream, &stream.upload(&keys).unwrap(), &mut ids).unwrap();
        let heads: Vec<u32> = (0..keys.len())
            .map(|index| u32::from(index > 0 && keys[index - 1] != keys[index]))
            .collect();
        assert_holds(
            &ids,
            &reference::scan(&vec![(); keys.len()], &heads, None, u32::wrapping_add),
            "segment ids",
        );
    }
    let stream = stream();
    for_each_key!(check_key(&stream));
}

#[test]
fn every_tile_boundary_with_short_long_and_single_segments() {
    let stream = stream();
    for config in ScanByKey::new().built_configs::<u32, u32>(op::Sum, stream.device().arch()) {
        let (items, tile) = (config.items_per_thread as usize, config.tile());
        for len in around([0, 4, 32 * items, 64 * items, tile, 2 * tile, 32 * tile, 33 * tile]) {
            for keys in
                [data::segments(len, 2, 11), data::segments(len, 3 * tile, 12), vec![1u32; len]]
            {
                check(&stream, &keys, &data::noise(len, 13), 5, WRAPPING_SUM, Some(config));
            }
        }
        let one_segment_per_tile: Vec<u32> =
            (0..3 * tile).map(|index| (index / tile) as u32).collect();
        check(
            &stream,
            &one_segment_per_tile,
            &data::noise(3 * tile, 14),
            5,
            WRAPPING_SUM,
            Some(config),
        );
    }
}

#[test]
fn views_at_odd_offsets_touch_nothing_around_them() {
    let (stream, keys, values) =
        (stream(), data::segments::<u16>(LEN + 8, 9, 15), data::noise::<u32>(LEN + 8, 16));
    let (device_keys, device_values) =
        (stream.upload(&keys).unwrap(), stream.upload(&values).unwrap());
    for [k, v, o] in [[1, 0, 0], [0, 1, 0], [0, 0, 3], [2, 2, 2], [8, 4, 4]] {
        let mut expected = data::noise::<u32>(LEN + 8, 17);
        let mut output = stream.upload(&expected).unwrap();
        hipprim::inclusive_scan_by_key(
            &stream,
            &device_keys.slice(k..k + LEN),
            &device_values.slice(v..v + LEN),
            &mut output.slice_mut(o..o + LEN),
            op::Sum,
        )
        .unwrap();
        expected.splice(
            o..o + LEN,
            reference::scan(&keys[k..k + LEN], &values[v..v + LEN], None, u32::wrapping_add),
        );
        assert_holds(&output, &expected, format_args!("offsets {k}, {v}, {o}"));
    }
}

#[test]
fn wide_segment_ids() {
    let stream = stream();
    let mut ids = stream.zeros::<u64>(4).unwrap();
    hipprim::segment_ids(&stream, &stream.upload(&[7i8, 7, 3, 7]).unwrap(), &mut ids).unwrap();
    assert_eq!(ids.to_vec().unwrap(), [0, 0, 1, 2]);
}
