//! hipprim beside rocPRIM on the same seeded inputs, byte for byte. NaN is left out: rocPRIM
//! leaves its place in a sort undefined, and its minimum and maximum do not ignore it.
#![cfg(feature = "rocm")]

use std::ptr;

use bytemuck::Pod;
use hipprim::{Comparator, Equality, MergeSort, Operator, Order, ScanByKey, Stream, op};
use hipprim_bench::algorithms::cases_for;
use hipprim_bench::inputs::{ByBoth, TwoFields};
use hipprim_bench::peer::{Arrays, Peer};
use hipprim_bench::workload::Contender;
use hipprim_tests::functors::{Compose, Point, SameCell, affine_maps};
use hipprim_tests::{around, assert_holds, data, stream};

fn without_nan<T: Pod + PartialOrd>(items: Vec<T>) -> Vec<T> {
    items
        .into_iter()
        .map(|item| if item.partial_cmp(&item).is_some() { item } else { T::zeroed() })
        .collect()
}

fn run_rocprim(stream: &Stream, name: &str, arrays: Arrays) {
    // SAFETY: each test names the types that it passes, and keeps its buffers until it has read them.
    unsafe { Peer::new(stream, name, arrays) }
        .unwrap()
        .expect("this test needs HIPPRIM_DEVICE=rocm")
        .run()
        .unwrap();
}

fn check_sort<K: Pod, V: Pod>(
    name: &str,
    order: impl Comparator<K> + Copy,
    make_keys: impl Fn(usize) -> Vec<K>,
) {
    let stream = stream();
    let config = MergeSort::new().order(order).default_config::<K, V>(0, stream.device().arch());
    // 201,072 is where rocPRIM turns to merge-path.
    for len in around([2, 1024, config.sort_tile(), 8 * config.sort_tile()]).into_iter().chain([
        0,
        config.merge_path_above as usize + 1,
        201_073,
    ]) {
        let (mut keys, mut values) = (
            stream.upload(&make_keys(len)).unwrap(),
            stream.upload(&data::noise::<V>(len, 1)).unwrap(),
        );
        let (mut their_keys, mut their_values) =
            (stream.zeros::<K>(len).unwrap(), stream.zeros::<V>(len).unwrap());
        let (keys_out, values_out) = (their_keys.as_mut_ptr(), their_values.as_mut_ptr());
        run_rocprim(
            &stream,
            name,
            Arrays {
                keys_in: keys.as_ptr(),
                keys_out,
                values_in: values.as_ptr(),
                values_out,
                len,
                ..Arrays::NONE
            },
        );
        MergeSort::new().order(order).pairs(&stream, &mut keys, &mut values).unwrap();
        assert_holds(&keys, &their_keys.to_vec().unwrap(), format_args!("{name}, {len}"));
        assert_holds(&values, &their_values.to_vec().unwrap(), format_args!("{name}, {len}"));
    }
}

fn keys<K: Pod + PartialOrd>(len: usize) -> Vec<K> {
    without_nan(data::keys(len, len as u64))
}

#[test]
fn sorts_of_keys() {
    check_sort::<u32, ()>("merge u32", Order::Ascending, keys);
    check_sort::<f32, ()>("merge f32", Order::Ascending, keys);
    check_sort::<TwoFields, ()>("merge struct", ByBoth, |len| {
        data::noise::<[u8; 2]>(len, 2)
            .iter()
            .map(|&[major, minor]| TwoFields { major: major.into(), minor: minor.into() })
            .collect()
    });
}

#[test]
fn sorts_of_pairs() {
    check_sort::<u32, u32>("merge u32+u32", Order::Ascending, keys);
    check_sort::<i64, u32>("merge i64+u32", Order::Ascending, keys);
    check_sort::<i8, u64>("merge i8+u64 descending", Order::Descending, keys);
    check_sort::<f64, u16>("merge f64+u16 descending", Order::Descending, keys);
}

fn check_scan<K: Pod, V: Pod>(
    name: &str,
    equality: impl Equality<K> + Copy,
    op: impl Operator<V, Output = V> + Copy,
    make_keys: impl Fn(usize, usize) -> Vec<K>,
    make_values: impl Fn(usize) -> Vec<V>,
) {
    let (stream, mut scan) = (stream(), ScanByKey::new().equality(equality));
    let tile = scan.default_config::<K, V>(op, 0, stream.device().arch()).tile();
    for (len, mean_len) in
        around([1, 256, tile, 33 * tile]).into_iter().zip([3, 200, 20_000].into_iter().cycle())
    {
        let (keys, values) = (
            stream.upload(&make_keys(len, mean_len)).unwrap(),
            stream.upload(&make_values(len)).unwrap(),
        );
        let (mut ours, mut theirs) =
            (stream.zeros::<V>(len).unwrap(), stream.zeros::<V>(len).unwrap());
        for init in [None, Some(V::zeroed()), make_values(len + 1).pop()] {
            let init_pointer = init.as_ref().map_or(ptr::null(), |init| ptr::from_ref(init).cast());
            run_rocprim(
                &stream,
                name,
                Arrays {
                    keys_in: keys.as_ptr(),
                    keys_out: ptr::null_mut(),
                    values_in: values.as_ptr(),
                    values_out: theirs.as_mut_ptr(),
                    init: init_pointer,
                    len,
                    ..Arrays::NONE
                },
            );
            match init {
                Some(init) => scan.exclusive(&stream, &keys, &values, &mut ours, init, op).unwrap(),
                None => scan.inclusive(&stream, &keys, &values, &mut ours, op).unwrap(),
            }
            assert_holds(
                &ours,
                &theirs.to_vec().unwrap(),
                format_args!("{name}, {len}, exclusive: {}", init.is_some()),
            );
        }
    }
}

fn segments<K: Pod>(len: usize, mean_len: usize) -> Vec<K> {
    data::segments(len, mean_len, 3)
}

#[test]
fn scans_with_built_in_operators() {
    let zeros_and_ones = |len| {
        data::small(len, 0..=40, 4, |n| if n == 0 { 1.0 } else { [0.0f32, -0.0][n as usize % 2] })
    };
    check_scan::<i32, f32>("sum i32+f32", op::Equal, op::Sum, segments, |len| {
        data::small(len, -9..=9, 5, |n| n as f32)
    });
    check_scan::<i64, f64>("sum i64+f64", op::Equal, op::Sum, segments, |len| {
        data::small(len, -999..=999, 6, f64::from)
    });
    check_scan::<f32, u32>("product f32+u32", op::Equal, op::Product, segments, |len| {
        data::noise::<u32>(len, 7).iter().map(|factor| factor | 1).collect()
    });
    check_scan::<u8, f32>("min u8+f32", op::Equal, op::Min, segments, zeros_and_ones);
    check_scan::<u16, f64>("max u16+f64", op::Equal, op::Max, segments, |len| {
        zeros_and_ones(len).into_iter().map(|value| -f64::from(value)).collect()
    });
    check_scan::<f64, i16>("max f64+i16", op::Equal, op::Max, segments, keys);
}

#[test]
fn scans_with_a_users_equality_and_operator() {
    let points = |len, mean_len| {
        segments::<i32>(len, mean_len)
            .into_iter()
            .zip(0..)
            .map(|(x, tag)| Point { x, y: 0, tag })
            .collect()
    };
    check_scan("compose point+affine", SameCell {}, Compose {}, points, affine_maps);
}

/// The benchmarks check their peers' results byte for byte.
#[test]
fn the_other_calls_on_the_benchmarks_inputs() {
    let stream = stream();
    let mut cases = cases_for(stream.device());
    cases.retain(|case| {
        case.len == 1 << 16 && !case.name.starts_with("sort/") && !case.name.starts_with("scan/")
    });
    cases.retain(|case| case.contenders(stream.device()).contains(&Contender::Peer));
    assert!(cases.len() >= 37, "only {} cases have a peer", cases.len());
    for case in cases {
        case.checked(stream.device()).unwrap();
    }
}
