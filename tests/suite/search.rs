//! The calls on sorted keys.

use std::cmp::Ordering;

use bytemuck::Pod;
use hipprim::{Comparator, Key, Merge, Order, Search, Stream};
use hipprim_tests::functors::{ByLastWord, LESS, Moody, NearPivot, Point, Slab};
use hipprim_tests::{assert_holds, data, dirty_scratch, for_each_key, reference, stream};
use proptest::prelude::*;

use crate::every_call::lengths::overlaid;
use crate::every_call::properties::seeded;

/// Cuts `keys` in two, to merge the parts and to search the first for the second. `used` is the count.
fn check<K: Pod, V: Pod>(
    stream: &Stream,
    keys: &[K],
    [a_len, used]: [usize; 2],
    order: impl Comparator<K> + Copy,
    compare: impl Fn(&K, &K) -> Ordering,
) {
    let (arch, case) = (stream.device().arch(), format!("{a_len} of {}", keys.len()));
    let mut sorted = keys.to_vec();
    sorted[..a_len].sort_by(&compare);
    sorted[a_len..].sort_by(&compare);
    let (values, count) = (data::noise::<V>(keys.len(), 1), stream.upload(&[used as u64]).unwrap());
    let (all, all_values) = (stream.upload(&sorted).unwrap(), stream.upload(&values).unwrap());
    let (a, b) = (all.slice(..a_len), all.slice(a_len..));

    let merge = Merge::new().order(order).len_from(&count);
    let mut scratch = dirty_scratch(stream, &merge.layout::<K>(keys.len(), arch).unwrap());
    let (mut keys_out, mut values_out) =
        (all.try_clone().unwrap(), all_values.try_clone().unwrap());
    let (a_values, b_values) = (all_values.slice(..a_len), all_values.slice(a_len..));
    merge
        .scratch(&mut scratch)
        .pairs(stream, &a, &a_values, &b, &b_values, &mut keys_out, &mut values_out)
        .unwrap();
    let origins = &reference::argsort_by(&sorted, &compare)[..used.min(keys.len())];
    assert_holds(&keys_out, &overlaid(&sorted, &reference::gather(&sorted, origins)), &case);
    assert_holds(&values_out, &overlaid(&values, &reference::gather(&values, origins)), &case);

    let search = Search::new().order(order).len_from(&count);
    let mut scratch = dirty_scratch(stream, &search.layout::<K>(a_len, b.len(), arch).unwrap());
    let mut search = search.scratch(&mut scratch);
    for needles in [&keys[a_len..], &sorted[a_len..]] {
        let (device_needles, untouched) =
            (stream.upload(needles).unwrap(), vec![-1; needles.len()]);
        let bounds = |counts: fn(Ordering) -> bool| {
            let bound =
                |needle| sorted[..a_len].partition_point(|key| counts(compare(key, needle))) as i32;
            overlaid(&untouched, &Vec::from_iter(needles.iter().take(used).map(bound)))
        };
        let mut indices = stream.upload(&untouched).unwrap();
        search.lower_bound(stream, &a, &device_needles, &mut indices).unwrap();
        assert_holds(&indices, &bounds(Ordering::is_lt), &case);
        search.upper_bound(stream, &a, &device_needles, &mut indices).unwrap();
        assert_holds(&indices, &bounds(Ordering::is_le), &case);
    }
}

fn check_built_in<K: Key + PartialOrd, V: Pod>(
    stream: &Stream,
    keys: &[K],
    lengths: [usize; 2],
    order: Order,
) {
    check::<K, V>(stream, keys, lengths, order, |a, b| reference::compare(a, b, order));
}

#[test]
fn every_key_type_in_both_directions() {
    fn both<K: Key + PartialOrd>(stream: &Stream) {
        check_built_in::<K, u32>(
            stream,
            &data::keys(5000, 2),
            [3001, usize::MAX],
            Order::Ascending,
        );
        check_built_in::<K, [u8; 3]>(
            stream,
            &data::keys(900, 3),
            [300, usize::MAX],
            Order::Descending,
        );
    }
    for_each_key!(both(&stream()));
}

#[test]
fn either_side_may_be_empty_and_long_ones_are_sampled() {
    let stream = stream();
    for (len, a_len) in
        [(0, 0), (1, 0), (1, 1), (5000, 0), (5000, 5000), (100_003, 100_000), (160_000, 140_000)]
    {
        check_built_in::<u32, ()>(
            &stream,
            &data::keys(len, 4),
            [a_len, usize::MAX],
            Order::Ascending,
        );
    }
}

#[test]
fn users_keys_small_and_large() {
    let stream = stream();
    let points = data::small(3000, -500..=500, 5, |x| Point { x, y: 0, tag: (x * x) as u32 });
    let (near, distance) = (NearPivot { pivot: 7 }, |point: &Point| (point.x - 7).abs());
    check::<_, u64>(&stream, &points, [1000, 2900], near, |a, b| distance(a).cmp(&distance(b)));
    let mut slabs = data::noise::<Slab>(1500, 6);
    slabs.iter_mut().for_each(|slab| slab.words[127] %= 50);
    check::<_, u16>(&stream, &slabs, [700, 1400], ByLastWord { less: LESS }, |a, b| {
        a.words[127].cmp(&b.words[127])
    });
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_lengths_and_count(a_len in 0..9000usize, b_len in 0..9000usize, used in 0..20_000usize, shift in 0..64, seed: u64) {
        let keys = Vec::from_iter(data::noise::<i64>(a_len + b_len, seed).iter().map(|key| key >> shift));
        check_built_in::<_, u64>(&stream(), &keys, [a_len, used], Order::Ascending);
    }

    #[test]
    fn each_side_may_have_a_count(a_len in 0..50_000usize, b_len in 0..30_000usize, a_used in 0..60_000usize, b_used in 0..40_000usize, seed: u64) {
        let (stream, a_live, b_live) = (stream(), a_used.min(a_len), b_used.min(b_len));
        let (mut a, mut b) = (data::noise::<u32>(a_len, seed), data::noise::<u32>(b_len, !seed));
        a[..a_live].sort();
        b[..b_live].sort();
        let [a_count, b_count] = [a_used, b_used].map(|used| stream.upload(&[used as i64]).unwrap());
        let ([device_a, device_b], before) = ([&a, &b].map(|keys| stream.upload(keys).unwrap()), vec![7; a_len + b_len]);
        let mut merged = stream.upload(&before).unwrap();
        Merge::new().b_len_from(&b_count).a_len_from(&a_count).keys(&stream, &device_a, &device_b, &mut merged).unwrap();
        let mut expected = [&a[..a_live], &b[..b_live]].concat();
        expected.sort();
        assert_holds(&merged, &overlaid(&before, &expected), "merged");

        let search = Search::new().keys_len_from(&a_count);
        let mut scratch = dirty_scratch(&stream, &search.layout::<u32>(a_len, b_len, stream.device().arch()).unwrap());
        let mut indices = stream.zeros::<u32>(b_len).unwrap();
        search.scratch(&mut scratch).lower_bound(&stream, &device_a, &device_b, &mut indices).unwrap();
        let bounds = b.iter().map(|needle| a[..a_live].partition_point(|key| key < needle) as u32);
        assert_holds(&indices, &Vec::from_iter(bounds), "bounds");
    }

    #[test]
    fn unsorted_keys_and_moody_orders_lose_no_record(a_len in 1..30_000usize, mood in 0..=8u32, swaps in 0..4usize, seed: u64) {
        let (stream, mut keys) = (stream(), data::noise::<u32>(30_000, seed));
        // One that is nearly sorted fails in only some of the tiles.
        if swaps > 0 {
            keys[..a_len].sort();
            keys[a_len..].sort();
            data::small(swaps, 0..=14_999, seed, |n| n as usize).into_iter().for_each(|at| keys.swap(at, 2 * at));
        }
        assert_no_record_is_lost(&stream, &keys, a_len, Order::Ascending);
        assert_no_record_is_lost(&stream, &keys, a_len, Moody { seed: mood });

        let keys = stream.upload(&keys).unwrap();
        let (a, b) = (keys.slice(..a_len), keys.slice(a_len..));
        let mut indices = stream.zeros::<u32>(b.len()).unwrap();
        Search::new().order(Moody { seed: mood }).upper_bound(&stream, &a, &b, &mut indices).unwrap();
        prop_assert!(indices.to_vec().unwrap().iter().all(|&index| index as usize <= a_len));
    }
}

fn assert_no_record_is_lost<K: Pod>(
    stream: &Stream,
    keys: &[K],
    a_len: usize,
    order: impl Comparator<K>,
) {
    let all = stream.upload(keys).unwrap();
    let rows = stream.upload(&Vec::from_iter(0..keys.len() as u32)).unwrap();
    let (mut keys_out, mut rows_out) =
        (stream.zeros(keys.len()).unwrap(), stream.zeros(keys.len()).unwrap());
    let (a, a_rows, b, b_rows) =
        (all.slice(..a_len), rows.slice(..a_len), all.slice(a_len..), rows.slice(a_len..));
    Merge::new()
        .order(order)
        .pairs(stream, &a, &a_rows, &b, &b_rows, &mut keys_out, &mut rows_out)
        .unwrap();
    let mut rows = rows_out.to_vec().unwrap();
    assert_holds(&keys_out, &reference::gather(keys, &rows), "keys");
    rows.sort_unstable();
    assert!(rows.into_iter().eq(0..keys.len() as u32));
}

#[test]
fn floats_in_another_order_and_large_unsorted_keys_lose_no_record() {
    let (stream, mut floats) = (stream(), data::small(20_000, -9999..=9999, 1, |n| n as f32));
    floats[0] = -f32::NAN;
    floats.chunks_mut(10_000).for_each(|half| half.sort_by(f32::total_cmp));
    assert_no_record_is_lost(&stream, &floats, 10_000, Order::Ascending);
    assert_no_record_is_lost(&stream, &data::noise::<Slab>(700, 2), 300, ByLastWord { less: LESS });
}

#[test]
fn outputs_of_the_wrong_length_are_refused() {
    let stream = stream();
    let (keys, mut output) = (stream.upload(&[1u32, 2]).unwrap(), stream.upload(&[9; 3]).unwrap());
    let message = hipprim::merge(&stream, &keys, &keys, &mut output).unwrap_err().to_string();
    assert!(message.starts_with("`output` has 3 items, but `a and b` has 4"), "{message}");
    let message = hipprim::lower_bound(&stream, &keys, &keys, &mut output).unwrap_err().to_string();
    assert!(message.starts_with("`indices` has 3 items, but `needles` has 2"), "{message}");
    assert_eq!(output.to_vec().unwrap(), [9; 3]);
}

#[test]
fn an_equal_range_is_both_bounds() {
    let stream = stream();
    for (len, distinct) in [(0, 1), (9000, 3), (9000, 20_000)] {
        let mut sorted = data::small(len, 0..=distinct, 1, |key| key as f32);
        sorted.sort_by(|a, b| b.total_cmp(a));
        let needles = data::small(3001, -1..=distinct + 1, 2, |key| key as f32);
        let (mut starts, mut ends) = (stream.buffer(3001).unwrap(), stream.buffer(3001).unwrap());
        let (keys, on_device) = (stream.upload(&sorted).unwrap(), stream.upload(&needles).unwrap());
        Search::new()
            .descending()
            .equal_range(&stream, &keys, &on_device, &mut starts, &mut ends)
            .unwrap();
        let count = |is_before: fn(&f32, &f32) -> bool| {
            Vec::from_iter(
                needles
                    .iter()
                    .map(|needle| sorted.partition_point(|key| is_before(key, needle)) as u32),
            )
        };
        assert_holds(&starts, &count(f32::gt), len);
        assert_holds(&ends, &count(f32::ge), len);
    }
}
