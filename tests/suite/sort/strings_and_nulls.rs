//! Columns of strings, and columns with nulls. `tests/arrow` checks them against Apache Arrow too.

use std::cmp::Reverse;

use hipprim::{Column, Error, Order};
use hipprim_tests::functors::LESS;
use hipprim_tests::{assert_holds, data, reference, stream};

#[test]
fn they_sort_and_group_as_options_do() {
    const LEN: usize = 5000;
    let words =
        ["", "a", "a\0", "abcdefgh", "abcdefgh\0", "abcdefghijklmnopq", "abcdefghijklmnopr", "é"];
    let (stream, names) = (stream(), data::small(LEN, 0..=7, 1, |n| words[n as usize]));
    let (numbers, bitmap) =
        (data::small(LEN, -1..=1, 2, i64::from), data::noise::<u8>(LEN / 8 + 2, 3));
    let is_valid = |bit: usize| bitmap[bit / 8] >> (bit % 8) & 1 == 1;
    let rows: Vec<_> = (0..LEN)
        .map(|row| {
            (
                Reverse(is_valid(row + 3).then_some(names[row])),
                is_valid(row + 9).then_some(numbers[row]),
            )
        })
        .collect();

    let ends = names.iter().scan(0, |end, name| {
        *end += name.len() as i32;
        Some(*end)
    });
    let (offsets, bytes) = (
        stream.upload(&Vec::from_iter([0].into_iter().chain(ends))).unwrap(),
        stream.upload(names.concat().as_bytes()).unwrap(),
    );
    let (numbers, validity) = (stream.upload(&numbers).unwrap(), stream.upload(&bitmap).unwrap());
    let columns = [
        Column::strings(&offsets, &bytes, Order::Descending).nulls_last(&validity, 3),
        Column::ascending(&numbers).nulls_first(&validity, 9),
    ];
    let mut indices = stream.zeros::<u32>(LEN).unwrap();
    hipprim::argsort_columns(&stream, &columns, &mut indices).unwrap();
    assert_holds(&indices, &reference::argsort(&rows, Order::Ascending), "order");
    let runs = reference::run_offsets(&rows, PartialEq::eq).into_iter().map(|start| start as u32);
    assert_holds(
        &hipprim::segment_offsets(&stream, &columns).unwrap(),
        &Vec::from_iter(runs),
        "runs",
    );
}

#[test]
fn nonsense_offsets_are_an_error_but_still_give_each_row_once() {
    let stream = stream();
    let (offsets, bytes) = (
        stream.upload(&data::small(3001, -50..=150, 1, |n| n)).unwrap(),
        stream.zeros::<u8>(100).unwrap(),
    );
    let mut rows = stream.zeros::<u32>(3000).unwrap();
    hipprim::argsort_columns(
        &stream,
        &[Column::strings(&offsets, &bytes, Order::Ascending)],
        &mut rows,
    )
    .unwrap();
    assert!(matches!(stream.synchronize(), Err(Error::BadOffset { .. })));
    hipprim::sort(&stream, &mut rows).unwrap();
    assert_holds(&rows, &Vec::from_iter(0..3000), "rows");
}

#[test]
fn a_bad_offset_is_named_with_its_column() {
    let stream = stream();
    let (bytes, mut rows) = (stream.upload(b"ab").unwrap(), stream.zeros::<u32>(2).unwrap());
    for (offsets, problem) in [
        ([-1, 1, 2], "[0]` is -1, but it is negative"),
        ([0, 2, 1], "[2]` is 1, but the one before it is 2"),
        ([0, 3, 2], "[1]` is 3, but its array ends at 2"),
    ] {
        let offsets = stream.upload(&offsets).unwrap();
        let columns =
            [Column::ascending(&bytes), Column::strings(&offsets, &bytes, Order::Ascending)];
        let sorted =
            hipprim::argsort_columns(&stream, &columns, &mut rows).and(stream.synchronize());
        for result in [sorted, hipprim::segment_offsets::<u32>(&stream, &columns).map(drop)] {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(&format!("`columns[1].offsets{problem}")), "{message}");
        }
    }
}

#[test]
fn no_strings_need_no_offsets() {
    let stream = stream();
    let (offsets, bytes) = (stream.zeros::<i32>(0).unwrap(), stream.zeros(0).unwrap());
    let columns = [Column::strings(&offsets, &bytes, Order::Ascending)];
    hipprim::argsort_columns(&stream, &columns, &mut stream.zeros::<u32>(0).unwrap()).unwrap();
    assert_holds(&hipprim::segment_offsets(&stream, &columns).unwrap(), &[0u32], "offsets");
}

#[test]
fn columns_of_unequal_lengths_are_told_apart() {
    let stream = stream();
    let [three, two] = [3, 2].map(|len| stream.zeros::<u8>(len).unwrap());
    let columns = [Column::ascending(&three), Column::ascending(&two)];
    let message = hipprim::segment_offsets::<u32>(&stream, &columns).unwrap_err().to_string();
    assert!(message.starts_with("`columns[1]` has 2 items, but `columns[0]` has 3"), "{message}");
}

#[test]
fn columns_whose_parts_do_not_fit_are_refused() {
    let stream = stream();
    let (keys, bits, mut rows) = (
        stream.zeros::<u32>(8).unwrap(),
        stream.zeros::<u8>(1).unwrap(),
        stream.upload(&[9u32; 8]).unwrap(),
    );
    let mut refusal =
        |column: Column| hipprim::argsort_columns(&stream, &[column], &mut rows).unwrap_err();
    assert!(
        refusal(Column::ascending(&keys).nulls_first(&bits, 1)).to_string().contains("bitmap ends")
    );
    assert!(
        refusal(Column::ordered_by(&keys, &LESS).nulls_last(&bits, 0))
            .to_string()
            .contains("only numbers and strings")
    );
    assert!(matches!(
        refusal(Column::strings(&keys, &bits, Order::Ascending)),
        Error::LengthMismatch { len: 7, .. }
    ));
    assert_eq!(rows.to_vec().unwrap(), [9; 8]);
}
