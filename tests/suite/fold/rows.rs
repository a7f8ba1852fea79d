//! Rows: their strides, and results that do not depend on where they lie.

use hipprim::{Error, Operator, Reduce, Scan, Segments, op};
use hipprim_tests::functors::{Compose, affine_maps, compose};
use hipprim_tests::{assert_holds, data, dirty_scratch, reference, stream};
use proptest::prelude::*;

use crate::every_call::properties::seeded;

#[test]
fn a_rows_bits_do_not_depend_on_the_rows_around_it() {
    fn check(row_len: usize, op: impl Operator<f32, Output = f32> + Copy) {
        let stream = stream();
        let row = data::small(row_len, -999..=999, 1, |n| 1.0 + n as f32 / 7001.0);
        let results = |values: &[f32], stride: usize| {
            let (rows, values) =
                (Segments::strided(row_len, stride), stream.upload(values).unwrap());
            let mut folds = stream.zeros(values.len().div_ceil(stride)).unwrap();
            let mut totals = values.try_clone().unwrap();
            hipprim::segmented_reduce(&stream, rows, &values, &mut folds, 0.5, op).unwrap();
            hipprim::segmented_inclusive_scan(&stream, rows, &values, &mut totals, op).unwrap();
            (folds, totals)
        };
        let (fold, totals) = results(&row, row_len);
        let (fold, totals) = (fold.to_vec().unwrap(), totals.to_vec().unwrap());
        let copies = (20_000 / row_len).clamp(3, 300);
        for gap in [&[][..], &[9.0]] {
            let (folds, all) = results(&[&row, gap].concat().repeat(copies), row_len + gap.len());
            assert_holds(&folds, &fold.repeat(copies), row_len);
            assert_holds(&all, &[&totals, gap].concat().repeat(copies), row_len);
        }
    }
    for row_len in [3, 8, 50, 128, 333, 1000, 4096, 5001, 32_000] {
        check(row_len, op::Sum);
        check(row_len, op::Product);
    }
}

#[test]
fn a_short_last_row_has_the_bits_that_it_has_alone() {
    let stream = stream();
    let values = stream.upload(&data::small(50_000, 0..=999, 2, |n| n as f32 / 7.0)).unwrap();
    for row_len in [700, 3000, 30_000] {
        let last_bits = |first: usize| {
            let (rows, own) = (Segments::of_len(row_len), values.slice(first..));
            let mut folds = stream.zeros(own.len().div_ceil(row_len)).unwrap();
            let mut totals = own.try_clone().unwrap();
            hipprim::segmented_reduce(&stream, rows, &own, &mut folds, 0.0, op::Sum).unwrap();
            hipprim::segmented_inclusive_scan(&stream, rows, &own, &mut totals, op::Sum).unwrap();
            [folds, totals].map(|all| all.to_vec().unwrap().pop().unwrap().to_bits())
        };
        assert_eq!(last_bits(0), last_bits(50_000 / row_len * row_len), "{row_len}");
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn strided_rows_match_the_reference(len in 0..30_000usize, used in 0..40_000usize, long in 1..20_000usize, shift in 0..14u32, gap in 0..6usize) {
        let (stream, maps) = (stream(), affine_maps(len + 1));
        let (init, maps, row_len, arch) = (maps[0], &maps[1..], (long >> shift).max(1), stream.device().arch());
        let (mut folds, mut totals) = (Vec::new(), maps.to_vec());
        for first in (0..len).step_by(row_len + gap) {
            let ends = [first, first + row_len].map(|end| end.min(used).min(len));
            let own = &maps[ends[0]..ends[1]];
            folds.extend(reference::reduce(&ends, maps, init, compose));
            totals[ends[0]..ends[1]].copy_from_slice(&reference::scan_by(own, |_, _| true, own, Some(init), compose));
        }

        let (rows, count) = (Segments::strided(row_len, row_len + gap), stream.upload(&[used as u32]).unwrap());
        let (mut values, mut found) = (stream.upload(maps).unwrap(), stream.zeros(folds.len()).unwrap());
        let mut scratch = dirty_scratch(&stream, &Reduce::new().layout(Compose {}, len, arch).unwrap());
        Reduce::new().scratch(&mut scratch).len_from(&count).reduce(&stream, rows, &values, &mut found, init, Compose {}).unwrap();
        assert_holds(&found, &folds, "folds");
        let mut scratch = dirty_scratch(&stream, &Scan::new().layout(Compose {}, len, arch).unwrap());
        Scan::new().scratch(&mut scratch).len_from(&count).exclusive_in_place(&stream, rows, &mut values, init, Compose {}).unwrap();
        assert_holds(&values, &totals, "totals");
    }
}

#[test]
fn rows_that_overlap_are_refused() {
    let stream = stream();
    let mut values = stream.upload(&[1; 12]).unwrap();
    let scanned =
        Scan::new().inclusive_in_place(&stream, Segments::strided(4, 3), &mut values, op::Sum);
    assert!(matches!(scanned, Err(Error::InvalidSegments { .. })));
}
