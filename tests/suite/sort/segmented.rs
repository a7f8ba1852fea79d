//! Sorts within segments.

use std::cmp::Ordering;

use bytemuck::Pod;
use hipprim::{Comparator, Error, Key, Order, SegmentedSort, Segments, Stream};
use hipprim_tests::functors::{ByLastWord, LESS, Moody, Slab};
use hipprim_tests::{assert_holds, data, dirty_scratch, for_each_key, reference, stream};
use proptest::prelude::*;

use crate::every_call::properties::seeded;

pub fn row_offsets(len: usize, row_len: usize) -> Vec<usize> {
    (0..len).step_by(row_len).chain([len]).collect()
}

/// `offsets` are those that `segments` stand for, as far as `used` items.
fn check<K: Pod, V: Pod>(
    stream: &Stream,
    keys: &[K],
    (order, compare): (impl Comparator<K>, impl Fn(&K, &K) -> Ordering),
    (segments, offsets): (Segments, &[usize]),
    used: usize,
) {
    let len = keys.len();
    let (mut sources, mut ranks): (Vec<u32>, _) = ((0..len as u32).collect(), vec![u32::MAX; len]);
    for ends in offsets.windows(2) {
        let own = ends[0].min(used)..ends[1].min(used);
        for (place, rank) in own.clone().zip(reference::argsort_by(&keys[own.clone()], &compare)) {
            (sources[place], ranks[place]) = (own.start as u32 + rank, rank);
        }
    }
    let (values, count, arch) =
        (data::noise::<V>(len, 1), stream.upload(&[used as u32]).unwrap(), stream.device().arch());
    let (mut sorted, mut moved) = (stream.upload(keys).unwrap(), stream.upload(&values).unwrap());
    let sort = SegmentedSort::new().order(order).len_from(&count);
    let mut scratch = [sort.argsort_layout::<K, u32>(len, arch), sort.layout::<K, V>(len, arch)]
        .map(|layout| dirty_scratch(stream, &layout.unwrap()));
    let [for_argsort, for_pairs] = &mut scratch;

    let (mut sort, mut indices) =
        (sort.scratch(for_argsort), stream.upload(&vec![u32::MAX; len]).unwrap());
    sort.argsort(stream, segments, &sorted, &mut indices).unwrap();
    assert_holds(&indices, &ranks, format_args!("{segments:?}"));
    sort.scratch(for_pairs).pairs(stream, segments, &mut sorted, &mut moved).unwrap();
    assert_holds(&sorted, &reference::gather(keys, &sources), format_args!("{segments:?}"));
    assert_holds(&moved, &reference::gather(&values, &sources), format_args!("{segments:?}"));
}

fn check_offsets<K: Key + PartialOrd, V: Pod>(
    stream: &Stream,
    len: usize,
    offsets: &[usize],
    order: Order,
    used: usize,
) {
    let on_device =
        stream.upload(&offsets.iter().map(|&offset| offset as i32).collect::<Vec<_>>()).unwrap();
    let compare = |a: &K, b: &K| reference::compare(a, b, order);
    check::<K, V>(
        stream,
        &data::keys(len, 2),
        (order, compare),
        (Segments::from_offsets(&on_device), offsets),
        used,
    );
}

#[test]
fn every_key_type() {
    fn short_and_long<K: Key + PartialOrd>(stream: &Stream) {
        check_offsets::<K, ()>(
            stream,
            17_000,
            &[3, 3, 9, 10, 500, 16_990],
            Order::Descending,
            17_000,
        );
    }
    for_each_key!(short_and_long(&stream()): u8, i16, i32, u64, i128, hipprim::bf16, f32, f64);
}

#[test]
fn rows_of_any_length() {
    let stream = stream();
    for (len, row_len) in
        [(0, 5), (5000, 1), (9000, 8), (9000, 1000), (20_000, 3844), (40_000, 16_500), (77, 100)]
    {
        let rows = (Segments::of_len(row_len), &row_offsets(len, row_len)[..]);
        check::<u32, u64>(&stream, &data::keys(len, 3), (Order::Ascending, u32::cmp), rows, len);
    }
}

#[test]
fn huge_segments_among_tiny_and_empty_ones() {
    let tiny = |range: std::ops::Range<usize>| range.step_by(3);
    let offsets: Vec<usize> =
        tiny(0..3000).chain([3000; 5000]).chain([133_000]).chain(tiny(150_000..152_000)).collect();
    check_offsets::<f32, u32>(&stream(), 152_000, &offsets, Order::Ascending, 152_000);
}

#[test]
fn users_keys_small_and_large() {
    let (stream, rows) = (stream(), |len, row_len| row_offsets(len, row_len));
    check::<u32, [u8; 5]>(
        &stream,
        &data::keys(30_000, 4),
        (LESS, u32::cmp),
        (Segments::of_len(17_000), &rows(30_000, 17_000)),
        30_000,
    );
    let slabs = data::small(900, 0..=50, 5, |n| Slab { words: [n as u32; 128] });
    let by_last = (ByLastWord { less: LESS }, |a: &Slab, b: &Slab| a.words.cmp(&b.words));
    check::<Slab, u8>(&stream, &slabs, by_last, (Segments::of_len(70), &rows(900, 70)), 850);
}

#[test]
fn a_comparator_that_contradicts_itself_keeps_each_record_in_its_segment() {
    const LEN: usize = 20_000;
    let (stream, keys, offsets) =
        (stream(), data::keys::<u32>(LEN, 6), [0u32, 5, 90, 2000, LEN as u32]);
    for seed in 1..=8 {
        let (mut sorted, mut rows) =
            (stream.upload(&keys).unwrap(), stream.upload(&Vec::from_iter(0..LEN as u32)).unwrap());
        SegmentedSort::new()
            .order(Moody { seed })
            .pairs(
                &stream,
                Segments::from_offsets(&stream.upload(&offsets).unwrap()),
                &mut sorted,
                &mut rows,
            )
            .unwrap();
        let mut rows = rows.to_vec().unwrap();
        assert_holds(&sorted, &reference::gather(&keys, &rows), seed);
        offsets
            .windows(2)
            .for_each(|ends| rows[ends[0] as usize..ends[1] as usize].sort_unstable());
        assert!(rows.into_iter().eq(0..LEN as u32), "mood {seed} loses records");
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_offsets_and_count(len in 1..25_000usize, used in 0..35_000usize, mean_shift in 0..14usize, seed: u64) {
        check_offsets::<i16, u32>(&stream(), len, &data::offsets(len, 1usize << mean_shift, seed), Order::Ascending, used.min(len));
    }

    #[test]
    fn nonsense_offsets_are_an_error_and_move_nothing(len in 1..40_000usize, count in 2..40usize, seed: u64) {
        let mut offsets = data::small(count, -3000..=len as i32 + 3000, seed, i64::from);
        (offsets[0], offsets[count - 1]) = (0, i64::MAX);
        assert_nothing_moves::<u32>(len, &offsets);
    }
}

fn assert_nothing_moves<V: Pod>(len: usize, offsets: &[i64]) {
    let (stream, keys, values) =
        (stream(), data::noise::<u32>(len + 2, 1), data::noise::<V>(len + 2, 2));
    let (mut sorted, mut moved) = (stream.upload(&keys).unwrap(), stream.upload(&values).unwrap());
    let offsets = stream.upload(offsets).unwrap();
    let (segments, part) = (Segments::from_offsets(&offsets), 1..=len);
    hipprim::segmented_sort_pairs(
        &stream,
        segments,
        &mut sorted.slice_mut(part.clone()),
        &mut moved.slice_mut(part),
    )
    .unwrap();
    assert!(matches!(
        stream.synchronize(),
        Err(Error::BadOffset { call: "segmented_sort_pairs", .. })
    ));
    assert_holds(&sorted, &keys, "keys");
    assert_holds(&moved, &values, "values");
}

#[test]
fn segments_that_overlap_lose_no_record() {
    assert_nothing_moves::<u64>(20_000, &[0, 12_000, 8000, 20_000]);
    assert_nothing_moves::<[u8; 5]>(20_000, &[0, 12_000, 8000, 20_000]);
}

#[test]
fn the_padding_between_rows_stays_as_it_is() {
    let stream = stream();
    for row_len in [1, 50, 9000] {
        let keys = data::keys::<u32>((2 * (row_len + 3)).max(300) + row_len / 2, 9);
        let (mut sorted, mut ranks) = (keys.clone(), vec![7; keys.len()]);
        for (row, own) in sorted.chunks_mut(row_len + 3).zip(ranks.chunks_mut(row_len + 3)) {
            let len = row_len.min(row.len());
            own[..len].copy_from_slice(&reference::argsort(&row[..len], Order::Ascending));
            row[..len].sort_unstable();
        }
        let (rows, mut found) =
            (Segments::strided(row_len, row_len + 3), stream.upload(&keys).unwrap());
        let mut indices = stream.upload(&vec![7u32; keys.len()]).unwrap();
        hipprim::segmented_argsort(&stream, rows, &found, &mut indices).unwrap();
        assert_holds(&indices, &ranks, row_len);
        let bytes = |keys: &[u32]| Vec::from_iter(keys.iter().map(|&key| key as u8));
        let mut values = stream.upload(&bytes(&keys)).unwrap();
        hipprim::segmented_sort_pairs(&stream, rows, &mut found, &mut values).unwrap();
        assert_holds(&found, &sorted, row_len);
        assert_holds(&values, &bytes(&sorted), row_len);
    }
}
