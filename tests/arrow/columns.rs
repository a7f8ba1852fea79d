//! Columns with strings and nulls, from arrays that Apache Arrow made and against its own sort.

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, Float32Array, Int16Array, LargeBinaryArray, StringArray, UInt32Array,
    UInt64Array,
};
use arrow_ord::sort::{LexicographicalComparator, SortColumn, SortOptions, lexsort_to_indices};
use hipprim::{Buffer, Column, Order, Stream};
use hipprim_tests::{assert_holds, data, reference, stream};
use proptest::prelude::*;

/// Some are prefixes of others, differ only far along, or hold zero bytes.
const WORDS: [&str; 10] = [
    "",
    "\0",
    "a",
    "a\0",
    "ab",
    "abcdefgh",
    "abcdefgh\0",
    "abcdefghi",
    "abcdefghijklmnopqrstuvwxyzé",
    "é",
];

fn or_null<T>(len: usize, seed: u64, item: impl Fn(usize) -> T) -> Vec<Option<T>> {
    data::small(len, -2..=9, seed, |n| usize::try_from(n).ok().map(&item))
}

fn validity(stream: &Stream, array: &dyn Array) -> Option<(Buffer<u8>, usize)> {
    array.nulls().map(|nulls| (stream.upload(nulls.validity()).unwrap(), nulls.offset()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn sliced_arrays_sort_and_group_as_in_arrow(len in 0..4000usize, skipped in 0..20usize, ways: [(bool, bool); 4], turn in 0..4usize, seed: u32) {
        let (stream, all, seed) = (stream(), skipped + len + 3, u64::from(seed));
        let text = StringArray::from(or_null(all, seed, |n| WORDS[n])).slice(skipped, len);
        let short = Int16Array::from(or_null(all, seed + 1, |n| n as i16 % 3 - 1)).slice(skipped, len);
        let blobs = LargeBinaryArray::from_iter_values(data::small(all, 4..=6, seed + 2, |n| WORDS[n as usize])).slice(skipped, len);
        let long = UInt64Array::from(or_null(all, seed + 3, |n| (n as u64 % 2) << 63)).slice(skipped, len);

        let order = |place: usize| if ways[place].0 { Order::Descending } else { Order::Ascending };
        let orders = [0, 1, 2, 3].map(order);
        let (text_offsets, text_bytes) = (stream.upload(text.value_offsets()).unwrap(), stream.upload(text.value_data()).unwrap());
        let (blob_offsets, blob_bytes) = (stream.upload(blobs.value_offsets()).unwrap(), stream.upload(blobs.value_data()).unwrap());
        // Arrow says nothing of what lies under a null.
        let garbled: Vec<i16> = short.iter().zip(0..).map(|(value, row)| value.unwrap_or(row)).collect();
        let (shorts, longs) = (stream.upload(&garbled).unwrap(), stream.upload(long.values()).unwrap());
        let mut ours = [
            Column::strings(&text_offsets, &text_bytes, orders[0]),
            Column::ordered_by(&shorts, &orders[1]),
            Column::strings(&blob_offsets, &blob_bytes, orders[2]),
            Column::ordered_by(&longs, &orders[3]),
        ];
        let arrays: [ArrayRef; 4] = [Arc::new(text), Arc::new(short), Arc::new(blobs), Arc::new(long)];
        let bitmaps = arrays.each_ref().map(|array| validity(&stream, array));
        let mut theirs = Vec::new();
        for (place, (descending, nulls_first)) in ways.into_iter().enumerate() {
            if let Some((bits, first)) = &bitmaps[place] {
                ours[place] = if nulls_first { ours[place].nulls_first(bits, *first) } else { ours[place].nulls_last(bits, *first) };
            }
            theirs.push(SortColumn { values: arrays[place].clone(), options: Some(SortOptions { descending, nulls_first }) });
        }
        ours.rotate_left(turn);
        theirs.rotate_left(turn);

        let same = LexicographicalComparator::try_new(&theirs[..2]).unwrap();
        let runs = reference::run_offsets(&Vec::from_iter(0..len), |&a, &b| same.compare(a, b).is_eq());
        assert_holds(&hipprim::segment_offsets::<u64>(&stream, &ours[..2]).unwrap(), &Vec::from_iter(runs.iter().map(|&start| start as u64)), "runs");

        // Arrow's sort is not stable, so the rows' numbers break its ties.
        theirs.push(SortColumn { values: Arc::new(UInt32Array::from_iter_values(0..len as u32)), options: None });
        let mut rows = stream.zeros::<u32>(len).unwrap();
        hipprim::argsort_columns(&stream, &ours, &mut rows).unwrap();
        assert_holds(&rows, lexsort_to_indices(&theirs, None).unwrap().values(), "rows");
    }
}

fn our_order(
    array: &Float32Array,
    SortOptions { descending, nulls_first }: SortOptions,
) -> Vec<u32> {
    let (stream, order) = (stream(), if descending { Order::Descending } else { Order::Ascending });
    let (values, (bits, first)) =
        (stream.upload(array.values()).unwrap(), validity(&stream, array).unwrap());
    let column = Column::ordered_by(&values, &order);
    let column = if nulls_first {
        column.nulls_first(&bits, first)
    } else {
        column.nulls_last(&bits, first)
    };
    let mut rows = stream.zeros(array.len()).unwrap();
    hipprim::argsort_columns(&stream, &[column], &mut rows).unwrap();
    rows.to_vec().unwrap()
}

#[test]
fn floats_sort_as_in_arrow_but_for_nans_and_the_sign_of_zero() {
    const FLOATS: [f32; 10] =
        [f32::NEG_INFINITY, f32::MIN, -1.5, -1e-45, 0.0, 1e-45, 1.5, 2.0, f32::MAX, f32::INFINITY];
    let numbers = Float32Array::from(or_null(3000, 1, |n| FLOATS[n])).slice(5, 2990);
    let odd = Float32Array::from(vec![
        Some(f32::NAN),
        Some(0.0),
        None,
        Some(-f32::NAN),
        Some(-0.0),
        Some(1.0),
    ]);
    for (descending, nulls_first, of_odd) in [
        (false, false, [1, 4, 5, 0, 3, 2]),
        (false, true, [2, 1, 4, 5, 0, 3]),
        (true, false, [5, 1, 4, 0, 3, 2]),
        (true, true, [2, 5, 1, 4, 0, 3]),
    ] {
        let options = SortOptions { descending, nulls_first };
        let theirs = [
            SortColumn { values: Arc::new(numbers.clone()), options: Some(options) },
            SortColumn { values: Arc::new(UInt32Array::from_iter_values(0..2990)), options: None },
        ];
        assert_eq!(
            our_order(&numbers, options),
            lexsort_to_indices(&theirs, None).unwrap().values()[..]
        );
        assert_eq!(our_order(&odd, options), of_odd);
    }
}
