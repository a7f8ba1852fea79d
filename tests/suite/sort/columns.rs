//! Argsort by several columns.

use hipprim::{Column, Error, Order};
use hipprim_tests::functors::{ByLastWord, LESS, Slab};
use hipprim_tests::{assert_holds, data, reference, stream};

#[test]
fn rows_sort_by_each_column_in_turn() {
    let stream = stream();
    for len in [0, 1, 9000] {
        let teams = data::small(len, -2..=2, 1, |n| n as i8);
        let scores = data::small(len, 0..=4, 2, |n| [f64::NAN, -0.0, 0.0, 1.5, -8.0][n as usize]);
        let notes = data::small(len, 0..=30, 3, |n| Slab { words: [n as u32; 128] });
        let expected = reference::argsort_by(&(0..len).collect::<Vec<_>>(), |&a, &b| {
            teams[a]
                .cmp(&teams[b])
                .then(reference::compare(&scores[a], &scores[b], Order::Descending))
                .then(notes[a].words.cmp(&notes[b].words))
        });

        let (teams, scores, notes) = (
            stream.upload(&teams).unwrap(),
            stream.upload(&scores).unwrap(),
            stream.upload(&notes).unwrap(),
        );
        let columns = [
            Column::ascending(&teams),
            Column::descending(&scores),
            Column::ordered_by(&notes, &ByLastWord { less: LESS }),
        ];
        let (mut narrow, mut wide) =
            (stream.zeros::<u32>(len).unwrap(), stream.zeros::<u64>(len).unwrap());
        hipprim::argsort_columns(&stream, &columns, &mut narrow).unwrap();
        hipprim::argsort_columns(&stream, &columns, &mut wide).unwrap();
        assert_holds(&narrow, &expected, len);
        assert_holds(&wide, &expected.iter().map(|&index| index.into()).collect::<Vec<_>>(), len);
    }
}

#[test]
fn no_columns_keep_the_order_and_a_short_one_is_refused() {
    let stream = stream();
    let (short, mut rows) = (stream.zeros::<u8>(2).unwrap(), stream.upload(&[9u32; 3]).unwrap());
    assert!(matches!(
        hipprim::argsort_columns(&stream, &[Column::ascending(&short)], &mut rows),
        Err(Error::LengthMismatch { .. })
    ));
    assert_eq!(rows.to_vec().unwrap(), [9; 3]);
    hipprim::argsort_columns(&stream, &[], &mut rows).unwrap();
    assert_eq!(rows.to_vec().unwrap(), [0, 1, 2]);
}

#[test]
fn a_column_prints_in_one_line() {
    let keys = stream().zeros::<u16>(7).unwrap();
    let text = format!("{:?}", Column::ascending(&keys));
    assert!(text.starts_with("Column(7 keys of 2 bytes at 0x") && text.len() < 80, "{text}");
}
