//! Scans and reductions of whole slices, rows and offsets.

use bytemuck::Pod;
use hipprim::{Buffer, Error, Operator, Reduce, Scan, Segments, Stream, bf16, f16, op};
use hipprim_tests::functors::{Compose, SumUnlessPoison, affine_maps, compose};
use hipprim_tests::{around, assert_holds, data, dirty_scratch, reference, stream};
use proptest::prelude::*;

use crate::every_call::lengths::overlaid;
use crate::every_call::properties::seeded;
use crate::sort::segmented::row_offsets;

fn upload_offsets(stream: &Stream, offsets: &[usize]) -> Buffer<i32> {
    stream.upload(&Vec::from_iter(offsets.iter().map(|&offset| offset as i32))).unwrap()
}

/// `offsets` are those that `segments` stand for.
fn check<V: Pod, O: Operator<V, Output = V> + Copy>(
    stream: &Stream,
    (segments, offsets): (Segments, &[usize]),
    values: &[V],
    init: V,
    (op, on_cpu): (O, fn(V, V) -> V),
) {
    let (len, arch) = (values.len(), stream.device().arch());
    let case = format!("{len} items in {} segments", offsets.len() - 1);
    let input = stream.upload(values).unwrap();
    let mut output = input.try_clone().unwrap();
    hipprim::segmented_inclusive_scan(stream, segments, &input, &mut output, op).unwrap();
    assert_holds(&output, &reference::segmented_scan(offsets, values, None, on_cpu), &case);

    let mut scratch = dirty_scratch(stream, &Scan::new().layout(op, len, arch).unwrap());
    stream.copy(&input, &mut output).unwrap();
    Scan::new()
        .scratch(&mut scratch)
        .exclusive_in_place(stream, segments, &mut output, init, op)
        .unwrap();
    assert_holds(&output, &reference::segmented_scan(offsets, values, Some(init), on_cpu), &case);

    let mut scratch = dirty_scratch(stream, &Reduce::new().layout(op, len, arch).unwrap());
    let mut folds = stream.zeros(offsets.len() - 1).unwrap();
    Reduce::new()
        .scratch(&mut scratch)
        .reduce(stream, segments, &input, &mut folds, init, op)
        .unwrap();
    assert_holds(&folds, &reference::reduce(offsets, values, init, on_cpu), &case);
}

fn check_with_both_operators(stream: &Stream, segments: (Segments, &[usize]), len: usize) {
    check(stream, segments, &affine_maps(len), affine_maps(1)[0], (Compose {}, compose));
    let values = data::small(len, 1..=100, 2, |n| n as u32);
    check(stream, segments, &values, 5, (SumUnlessPoison {}, u32::wrapping_add));
}

#[test]
fn one_segment_around_the_edges_of_tiles() {
    let stream = stream();
    for len in around([1, 4096, 8192]).into_iter().chain([70_000]) {
        check_with_both_operators(&stream, (Segments::ONE, &[0, len]), len);
    }
}

#[test]
fn rows_of_any_length() {
    let stream = stream();
    for (len, row_len) in
        [(0, 3), (8192, 1), (9000, 7), (8192, 4096), (20_000, 9000), (50, usize::MAX)]
    {
        let offsets = Vec::from_iter((0..len).step_by(row_len).chain([len]));
        check_with_both_operators(&stream, (Segments::of_len(row_len), &offsets), len);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn offsets_match_the_reference(len in 0..20_000usize, shift in 0..14u32, seed: u64) {
        let (stream, offsets) = (stream(), data::offsets(len, 2usize.pow(shift), seed));
        let on_device = upload_offsets(&stream, &offsets);
        check_with_both_operators(&stream, (Segments::from_offsets(&on_device), &offsets), len);
    }

    #[test]
    fn nonsense_offsets_are_an_error_and_touch_nothing_else(segments in 0..300usize, seed: u64) {
        let stream = stream();
        let mut offsets = data::small(segments + 1, -3000..=12_000, seed, i64::from);
        (offsets[0], offsets[segments / 2], offsets[segments]) = (i64::MIN, seed as i64, i64::MAX);
        let (offsets, mut items) = (stream.upload(&offsets).unwrap(), stream.upload(&[1u32; 9002]).unwrap());
        let (nonsense, mut sums) = (Segments::from_offsets(&offsets), stream.upload(&vec![1; segments + 1]).unwrap());
        hipprim::segmented_reduce(&stream, nonsense, &items.slice(1..9001), &mut sums.slice_mut(1..), 0, op::Sum).unwrap();
        prop_assert!(matches!(stream.synchronize(), Err(Error::BadOffset { call: "segmented_reduce", .. })), "reduce");
        Scan::new().inclusive_in_place(&stream, nonsense, &mut items.slice_mut(1..9001), op::Sum).unwrap();
        prop_assert!(matches!(stream.synchronize(), Err(Error::BadOffset { .. })), "scan");
        assert_holds(&items, &[1; 9002], "in place");
        prop_assert_eq!(sums.to_vec().unwrap()[0], 1);
    }
}

#[test]
fn a_count_cuts_segments_short_and_leaves_later_ones_empty() {
    let stream = stream();
    let (values, count) =
        (stream.upload(&[1u32; 9000]).unwrap(), stream.upload(&[4500u32]).unwrap());
    let offsets = upload_offsets(&stream, &[0, 3000, 6000, 9000]);
    for segments in [Segments::from_offsets(&offsets), Segments::of_len(3000)] {
        let (mut sums, mut totals) = (stream.upload(&[7; 3]).unwrap(), values.try_clone().unwrap());
        Reduce::new()
            .len_from(&count)
            .reduce(&stream, segments, &values, &mut sums, 10, op::Sum)
            .unwrap();
        assert_eq!(sums.to_vec().unwrap(), [3010, 1510, 10]);
        Scan::new()
            .len_from(&count)
            .inclusive_in_place(&stream, segments, &mut totals, op::Sum)
            .unwrap();
        assert_holds(
            &totals,
            &overlaid(&[1; 9000], &Vec::from_iter((1..=3000).chain(1..=1500))),
            format_args!("{segments:?}"),
        );
    }
    for (row_len, used) in [(1, 0), (2, 2), (7, 4097), (5000, 0), (9000, 0)] {
        let offsets = row_offsets(9000, row_len);
        let mut sums = stream.zeros(offsets.len() - 1).unwrap();
        Reduce::new()
            .len_from(&stream.upload(&[used as u32]).unwrap())
            .reduce(&stream, Segments::of_len(row_len), &values, &mut sums, 10, op::Sum)
            .unwrap();
        let expected = offsets.windows(2).map(|ends| 10 + ends[1].min(used) - ends[0].min(used));
        assert_holds(&sums, &Vec::from_iter(expected.map(|sum| sum as u32)), row_len);
    }
}

#[test]
fn segments_of_very_different_lengths() {
    let stream = stream();
    let lengths = data::small(400, 0..=40, 3, |n| (1usize << 15) >> (n / 2).min(16) >> (n % 3));
    let ends = lengths.iter().scan(5, |end, len| Some(*end + len).inspect(|next| *end = *next));
    let offsets = Vec::from_iter([5].into_iter().chain(ends.take_while(|&end| end < 150_000)));
    let on_device = upload_offsets(&stream, &offsets);
    check_with_both_operators(&stream, (Segments::from_offsets(&on_device), &offsets), 150_000);
}

#[test]
fn crowds_of_empty_segments_anywhere() {
    let (stream, crowd) = (stream(), |at| vec![at; 140_000]);
    let offsets = [crowd(3), vec![4, 90], crowd(4096), vec![4097, 8000], crowd(9000)].concat();
    let on_device = upload_offsets(&stream, &offsets);
    let values = data::small(9000, 1..=100, 2, |n| n as u32);
    let segments = (Segments::from_offsets(&on_device), &offsets[..]);
    check(&stream, segments, &values, 5, (SumUnlessPoison {}, u32::wrapping_add));
}

#[test]
fn an_empty_segment_gives_an_init_of_any_size() {
    fn check<V: Pod>(stream: &Stream)
    where
        op::Max: Operator<V, Output = V>,
    {
        let (init, mut folds) = (data::noise::<V>(1, 1)[0], stream.zeros(4).unwrap());
        let (offsets, nothing) = (upload_offsets(stream, &[0; 4]), stream.zeros(0).unwrap());
        let (segments, mut view) = (Segments::from_offsets(&offsets), folds.slice_mut(1..));
        hipprim::segmented_reduce(stream, segments, &nothing, &mut view, init, op::Max).unwrap();
        assert_holds(&folds, &[V::zeroed(), init, init, init], "folds");
    }
    hipprim_tests::for_each_key!(check(&stream()): u8, i16, f32, u64);
}

#[test]
fn every_call_that_takes_offsets_reports_a_bad_one() {
    let stream = stream();
    let many = |last: i32| Vec::from_iter([0; 70_000].into_iter().chain([5, last, 6]));
    let cases = [
        (6, vec![0, 2, 99], "`offsets[2]` is 99, but its array ends at 6;"),
        (6, vec![-1, 2, 6], "`offsets[0]` is -1, but it is negative;"),
        (6, vec![0, 4, 3, 6], "`offsets[2]` is 3, but the one before it is 4;"),
        (6, many(4), "`offsets[70001]` is 4, but the one before it is 5;"),
        (6, vec![7], "`offsets[0]` is 7, but its array ends at 6;"),
        (0, vec![0, 1], "`offsets[1]` is 1, but its array ends at 0;"),
    ];
    for (len, offsets, problem) in cases {
        let (original, count) = (Vec::from_iter((0..len).rev()), offsets.len() - 1);
        let (offsets, mut items) =
            (stream.upload(&offsets).unwrap(), stream.upload(&original).unwrap());
        let (segments, mut each) = (Segments::from_offsets(&offsets), items.try_clone().unwrap());
        let [mut folds, mut places] = [(); 2].map(|()| stream.zeros::<u32>(count).unwrap());
        let reports = |call: &str, queued: hipprim::Result<()>| {
            let message = queued.and(stream.synchronize()).unwrap_err().to_string();
            assert!(message.starts_with(&format!("`{call}` found that {problem}")), "{message}");
        };
        let (s, sum) = (&stream, op::Sum);
        reports(
            "segmented_reduce",
            hipprim::segmented_reduce(s, segments, &items, &mut folds, 0, sum),
        );
        reports(
            "segmented_inclusive_scan",
            hipprim::segmented_inclusive_scan(s, segments, &items, &mut each, sum),
        );
        reports(
            "segmented_exclusive_scan",
            Scan::new().exclusive_in_place(s, segments, &mut items, 0, sum),
        );
        reports("segmented_sort", hipprim::segmented_sort(s, segments, &mut items));
        reports("segmented_argsort", hipprim::segmented_argsort(s, segments, &items, &mut each));
        reports(
            "segmented_top_k",
            hipprim::segmented_top_k(s, segments, &items, &mut folds, &mut places),
        );
        let (mut no_keys, mut no_places) = (folds.slice_mut(..0), places.slice_mut(..0));
        reports(
            "segmented_top_k",
            hipprim::segmented_top_k(s, segments, &items, &mut no_keys, &mut no_places),
        );
        assert_holds(&items, &original, problem);
    }
}

#[test]
fn no_items_need_no_offsets() {
    let stream = stream();
    let [offsets, values, mut sums] = [(); 3].map(|()| stream.zeros::<u32>(0).unwrap());
    hipprim::segmented_reduce(
        &stream,
        Segments::from_offsets(&offsets),
        &values,
        &mut sums,
        0,
        op::Sum,
    )
    .unwrap();
    assert_eq!(stream.synchronize(), Ok(()));
}

#[test]
fn wide_sums_do_not_wrap_or_round() {
    fn check<V: Pod, W: Pod>(value: V, times: impl Fn(u16) -> W)
    where
        op::WideSum: Operator<V, Output = W>,
    {
        let stream = stream();
        let (values, mut totals) =
            (stream.upload(&[value; 5000]).unwrap(), stream.zeros(5000).unwrap());
        let total = hipprim::reduce(&stream, &values, times(0), op::WideSum).unwrap();
        assert_eq!(bytemuck::bytes_of(&total), bytemuck::bytes_of(&times(5000)));
        hipprim::exclusive_scan(&stream, &values, &mut totals, times(2), op::WideSum).unwrap();
        assert_holds(&totals, &Vec::from_iter((2..5002).map(&times)), "exclusive");
        let keys = stream.zeros::<u8>(5000).unwrap();
        hipprim::inclusive_scan_by_key(&stream, &keys, &values, &mut totals, op::WideSum).unwrap();
        assert_holds(&totals, &Vec::from_iter((1..=5000).map(&times)), "by key");
    }
    macro_rules! each {
        ($($wide:ty: $($value:expr),*;)*) => {$($(check($value, |n| <$wide>::from($value) * <$wide>::from(n));)*)*};
    }
    each! {
        u64: u8::MAX, u16::MAX, u32::MAX, 1u64 << 40;
        i64: i8::MIN, i16::MIN, i32::MIN, -1i64 << 40;
        f32: f16::from_f32(100.0), bf16::from_f32(100.0);
        f64: 16_777_215f32, 0.5f64;
    }
}

#[test]
fn float_sums_have_the_same_bits_on_every_run() {
    let stream = stream();
    let values = stream.upload(&data::small(300_000, -999..=999, 3, |n| n as f32 / 7.0)).unwrap();
    let bits = || {
        let mut totals = stream.zeros(values.len()).unwrap();
        hipprim::inclusive_scan(&stream, &values, &mut totals, op::Sum).unwrap();
        let sum = hipprim::reduce(&stream, &values, 0.0, op::Sum).unwrap();
        (sum.to_bits(), totals.cast::<u32>().unwrap().to_vec().unwrap())
    };
    let first = bits();
    assert!((0..2).all(|_| bits() == first));
}

#[test]
fn impossible_segments_and_outputs_are_refused() {
    let stream = stream();
    let (values, no_offsets) = (stream.upload(&[1u8; 5]).unwrap(), stream.zeros::<u32>(0).unwrap());
    let mut output = stream.upload(&[9; 5]).unwrap();
    for segments in [Segments::of_len(0), Segments::from_offsets(&no_offsets)] {
        let scanned =
            hipprim::segmented_inclusive_scan(&stream, segments, &values, &mut output, op::Sum);
        assert!(matches!(scanned, Err(Error::InvalidSegments { .. })));
    }
    let reduced =
        hipprim::segmented_reduce(&stream, Segments::of_len(2), &values, &mut output, 0, op::Sum);
    assert!(
        reduced.unwrap_err().to_string().starts_with("`output` has 5 items, but `segments` has 3")
    );
    assert_eq!(output.to_vec().unwrap(), [9; 5]);
}
