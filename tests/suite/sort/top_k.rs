//! The first keys of a slice, or of each segment.

use std::collections::BTreeSet;

use hipprim::{DeviceSlice, Error, Key, Order, Segments, Stream, TopK};
use hipprim_tests::functors::{ByLastWord, LESS, Moody, Slab};
use hipprim_tests::{assert_holds, data, dirty_scratch, for_each_key, reference, stream};
use proptest::prelude::*;

use crate::every_call::properties::seeded;
use crate::sort::segmented::row_offsets;

fn check<K: Key + PartialOrd>(
    stream: &Stream,
    keys: &[K],
    (segments, offsets): (Segments, &[usize]),
    k: usize,
    order: Order,
    used: usize,
) {
    let before = data::noise::<K>(k * (offsets.len() - 1), 1);
    let (mut first, mut ranks) = (before.clone(), vec![-1; before.len()]);
    for (segment, ends) in offsets.windows(2).enumerate() {
        let own = &keys[ends[0].min(used)..ends[1].min(used)];
        for (place, rank) in (segment * k..).zip(reference::argsort(own, order)).take(k) {
            (first[place], ranks[place]) = (own[rank as usize], i64::from(rank));
        }
    }
    let (mut found, mut indices) =
        (stream.upload(&before).unwrap(), stream.upload(&vec![7i64; before.len()]).unwrap());
    let (top, count) = (TopK::new().order(order), stream.upload(&[used as u32]).unwrap());
    let mut scratch = dirty_scratch(
        stream,
        &top.layout::<K>(segments, keys.len(), k, stream.device().arch()).unwrap(),
    );
    top.scratch(&mut scratch)
        .len_from(&count)
        .take(stream, segments, &stream.upload(keys).unwrap(), &mut found, &mut indices)
        .unwrap();
    assert_holds(&indices, &ranks, format_args!("{k} of {segments:?}"));
    assert_holds(&found, &first, format_args!("{k} of {segments:?}"));
}

fn check_whole<K: Key + PartialOrd>(stream: &Stream, keys: &[K], k: usize) {
    check(stream, keys, (Segments::ONE, &[0, keys.len()]), k, Order::Descending, keys.len());
}

fn check_offsets<K: Key + PartialOrd>(keys: &[K], offsets: &[usize], k: usize, used: usize) {
    let stream = stream();
    let on_device = stream.upload(&Vec::from_iter(offsets.iter().map(|&own| own as u64))).unwrap();
    check(&stream, keys, (Segments::from_offsets(&on_device), offsets), k, Order::Descending, used);
}

#[test]
fn every_key_type() {
    fn few_of_many<K: Key + PartialOrd>(stream: &Stream) {
        check_whole::<K>(stream, &data::keys(9001, 2), 20);
        check_whole::<K>(stream, &data::keys(100, 2), 20);
    }
    for_each_key!(few_of_many(&stream()));
}

#[test]
fn any_k_of_keys_that_tie_rise_or_are_nan() {
    let stream = stream();
    let mostly_nan = data::small(5003, 0..=999, 3, |n| if n < 2 { n as f32 } else { f32::NAN });
    for keys in [vec![1.0; 5003], (0..5003).map(|index| index as f32).collect(), mostly_nan] {
        [0, 1, 50, 300, 1200, 5003].into_iter().for_each(|k| check_whole(&stream, &keys, k));
    }
    check_whole::<u32>(&stream, &[], 0);
    check_whole::<u32>(&stream, &data::keys(300_000, 4), 2);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn rows_and_counts(row_len in 1..4000usize, len in 1..12_000usize, used in 0..16_000usize, k in 1..40usize, seed: u64) {
        let keys = data::small(len, -300..=300, seed, |n| hipprim::f16::from_f32(n as f32));
        check(&stream(), &keys, (Segments::of_len(row_len), &row_offsets(len, row_len)), k.min(row_len), Order::Ascending, used.min(len));
    }
}

#[test]
fn short_rows() {
    let (stream, keys) = (stream(), data::keys::<f32>(3000, 8));
    for (row_len, k) in [(1, 1), (7, 3), (16, 16), (128, 8), (500, 70)] {
        let rows = (Segments::of_len(row_len), &row_offsets(3000, row_len)[..]);
        check(&stream, &keys, rows, k, Order::Descending, 2900);
    }
}

#[test]
fn segments_from_offsets() {
    check_offsets::<i32>(&data::keys(9000, 6), &data::offsets(9000, 40, 5), 30, 8000);
    let skewed = [data::offsets(3000, 10, 5), vec![4100, 24_000, 24_000, 40_001]].concat();
    check_offsets::<f32>(&data::keys(41_000, 6), &skewed, 5, 39_000);
}

#[test]
fn more_keys_than_a_block_holds() {
    fn of_type<K: Key + PartialOrd>(stream: &Stream) {
        check_whole::<K>(stream, &data::keys(20_000, 9), 4500);
    }
    for_each_key!(of_type(&stream()): i8, hipprim::f16, f64, i128);
    let keys = data::keys::<f32>(30_000, 10);
    check_offsets(&keys, &[7, 7, 100, 9000, 29_000], 4400, 28_000);
    let rows = (Segments::of_len(12_000), &row_offsets(30_000, 12_000)[..]);
    check(&stream(), &keys, rows, 4400, Order::Ascending, 26_000);
}

/// Each thread samples the start of its own part of a piece. Stripes of some period put either the best
/// keys or the worst there.
#[test]
fn samples_that_mislead() {
    let stream = stream();
    for (period, k) in [(32, 200), (64, 200), (32, 900), (64, 900)] {
        for sign in [1, -1] {
            let key = |index: i32| index + sign * i32::from(index % period < 16) * 100_000;
            let keys = Vec::from_iter((0..8192).map(key));
            check_whole(&stream, &keys, k);
        }
    }
    for k in [100, 1200] {
        check_whole(&stream, &Vec::from_iter((0..30_000).map(|index: u64| index % 2500)), k);
    }
}

#[test]
fn padding_between_rows_is_never_taken() {
    let stream = stream();
    for (row_len, k) in [(20, 2), (3000, 40), (9000, 3), (5000, 4500)] {
        let row = data::small(row_len, 1..=9999, 11, |n| n as u32);
        let keys = stream.upload(&[&row[..], &[0; 3]].concat().repeat(3)).unwrap();
        let expected = reference::argsort(&row, Order::Ascending)[..k].repeat(3);
        let [mut found, mut indices] = [(); 2].map(|()| stream.zeros::<u32>(3 * k).unwrap());
        let rows = Segments::strided(row_len, row_len + 3);
        TopK::new()
            .order(Order::Ascending)
            .take(&stream, rows, &keys, &mut found, &mut indices)
            .unwrap();
        assert_holds(&indices, &expected, row_len);
        TopK::new().order(LESS).take(&stream, rows, &keys, &mut found, &mut indices).unwrap();
        assert_holds(&indices, &expected, row_len);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn scratch_is_small_and_serves_shorter_inputs(arch in 0..4usize, k in 1..1usize << 24, shifts in [0..24u32, 0..14, 0..14], ratio in 8..1usize << 14, rows in 1..1usize << 14, less in 0.0..1f64) {
        let arch = ["host", "gfx942", "gfx1100", "sm_90"][arch].parse().unwrap();
        let k = (k >> shifts[0]).max(1);
        let (row_len, rows) = (k * (ratio >> shifts[1]).max(8), (rows >> shifts[2]).max(1));
        for (segments, len) in [(Segments::ONE, row_len), (Segments::of_len(row_len), rows * row_len)] {
            prop_assume!(len < 1 << 38);
            let sizes = |len| [TopK::new().layout::<f32>(segments, len, k, &arch), TopK::new().layout::<u64>(segments, len, k, &arch)].map(|layout| layout.unwrap().size());
            let (own, shorter) = (sizes(len), sizes(((len as f64 * less) as usize).max(k)));
            prop_assert!(own[0] <= 4 * len && own[1] <= 8 * len, "{own:?} for {len}");
            prop_assert!(shorter[0] <= own[0] && shorter[1] <= own[1]);
        }
    }
}

#[track_caller]
fn assert_real_and_distinct(keys: &[u32], found: &DeviceSlice<u32>, indices: &DeviceSlice<u32>) {
    let indices = indices.to_vec().unwrap();
    assert_holds(found, &reference::gather(keys, &indices), "keys");
    assert_eq!(BTreeSet::from_iter(&indices).len(), indices.len(), "{indices:?}");
}

#[test]
fn no_comparator_gets_a_row_that_is_not_there() {
    let stream = stream();
    for (len, k) in [(100, 60), (577, 9), (2049, 3), (9050, 31), (3000, 900)] {
        for keys in [vec![1; len], Vec::from_iter((0..len as u32).rev())] {
            let on_device = stream.upload(&keys).unwrap();
            let [mut found, mut indices] = [(); 2].map(|()| stream.zeros::<u32>(k).unwrap());
            for seed in 1..=8 {
                let mut top = TopK::new().order(Moody { seed });
                top.take(&stream, Segments::ONE, &on_device, &mut found, &mut indices).unwrap();
                assert_real_and_distinct(&keys, &found, &indices);
            }
        }
    }
}

#[test]
fn segments_of_no_keys_have_only_spare_places() {
    let stream = stream();
    let offsets = stream.zeros::<u32>(3).unwrap();
    check::<u8>(&stream, &[], (Segments::from_offsets(&offsets), &[0; 3]), 2, Order::Ascending, 0);
    check::<u8>(&stream, &[1; 900], (Segments::ONE, &[0, 900]), 2, Order::Ascending, 0);
}

#[test]
fn users_orders() {
    let (stream, keys) = (stream(), data::keys::<u32>(6001, 7));
    let (on_device, expected) =
        (stream.upload(&keys).unwrap(), &reference::argsort(&keys, Order::Ascending)[..9]);
    let (mut least, mut indices) = (stream.zeros(9).unwrap(), stream.zeros::<u32>(9).unwrap());
    for seed in (0..=8).rev() {
        TopK::new()
            .order(Moody { seed })
            .take(&stream, Segments::ONE, &on_device, &mut least, &mut indices)
            .unwrap();
        assert_real_and_distinct(&keys, &least, &indices);
    }
    assert_holds(&indices, expected, "small keys");

    let slabs = stream
        .upload(&keys.iter().map(|&key| Slab { words: [key; 128] }).collect::<Vec<_>>())
        .unwrap();
    let (mut least, mut indices) = (stream.zeros(9).unwrap(), stream.zeros::<u32>(9).unwrap());
    TopK::new()
        .order(ByLastWord { less: LESS })
        .take(&stream, Segments::ONE, &slabs, &mut least, &mut indices)
        .unwrap();
    assert_holds(&indices, expected, "large keys");
}

#[test]
fn impossible_outputs_are_refused() {
    let stream = stream();
    let (keys, mut out, mut indices) = (
        stream.upload(&[1u8, 2]).unwrap(),
        stream.upload(&[9u8; 3]).unwrap(),
        stream.zeros::<u32>(3).unwrap(),
    );
    assert!(matches!(
        hipprim::top_k(&stream, &keys, &mut out, &mut indices),
        Err(Error::TooFewKeys { k: 3, len: 2, .. })
    ));
    assert!(matches!(
        hipprim::segmented_top_k(&stream, Segments::of_len(2), &keys, &mut out, &mut indices),
        Err(Error::TooFewKeys { k: 3, len: 2, .. })
    ));
    assert!(matches!(
        hipprim::segmented_top_k(&stream, Segments::of_len(1), &keys, &mut out, &mut indices),
        Err(Error::InvalidSegments { .. })
    ));
    assert!(matches!(
        hipprim::top_k(&stream, &keys, &mut out, &mut indices.slice_mut(1..)),
        Err(Error::LengthMismatch { .. })
    ));
    let stated = TopK::new().k(1).take(&stream, Segments::of_len(1), &keys, &mut out, &mut indices);
    assert!(matches!(stated, Err(Error::NotKForEach { len: 3, k: 1, segments: 2, .. })));
    assert_eq!(out.to_vec().unwrap(), [9; 3]);
}
