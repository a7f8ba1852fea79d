//! Sorts of columns by the methods for long inputs, which pack numbers by their ranges, cut strings into
//! keys, and sort only the rows that still tie.

use std::cmp::Reverse;

use hipprim::{ArgsortColumns, Buffer, Column, Order, Stream};
use hipprim_tests::functors::LESS;
use hipprim_tests::{assert_holds, data, dirty_scratch, reference, stream};

/// It spans two tiles of the kernel that lists the ties.
const LEN: usize = 4500;

/// Sorts all of `columns`, and then only their first rows.
fn check<R: PartialOrd>(stream: &Stream, columns: &[Column], rows: &[R], case: &str) {
    let sort = || ArgsortColumns::new().counting_from(0);
    let layout = sort().layout::<u32>(columns, rows.len(), stream.device().arch()).unwrap();
    let (mut scratch, mut indices) =
        (dirty_scratch(stream, &layout), stream.zeros::<u32>(rows.len()).unwrap());
    sort().scratch(&mut scratch).argsort(stream, columns, &mut indices).unwrap();
    let mut expected = reference::argsort(rows, Order::Ascending);
    assert_holds(&indices, &expected, case);

    let count = stream.upload(&[300u32]).unwrap();
    sort().scratch(&mut scratch).len_from(&count).argsort(stream, columns, &mut indices).unwrap();
    expected[..300].copy_from_slice(&reference::argsort(&rows[..300], Order::Ascending));
    assert_holds(&indices, &expected, case);
}

fn upload_strings(stream: &Stream, strings: &[Vec<u8>]) -> (Buffer<u32>, Buffer<u8>) {
    let ends = strings.iter().scan(0, |end, string| {
        *end += string.len() as u32;
        Some(*end)
    });
    let offsets = Vec::from_iter([0].into_iter().chain(ends));
    (stream.upload(&offsets).unwrap(), stream.upload(&strings.concat()).unwrap())
}

/// Each column takes one of `kinds` values from a span of so many bits, which lies around zero.
#[test]
fn wide_columns_whose_ranges_fill_one_key_or_several() {
    let stream = stream();
    for (kinds, bits) in [
        (1, [1, 1, 1]),
        (9, [5, 12, 24]),
        (9, [40, 40, 40]),
        (30, [64, 64, 64]),
        (1 << 30, [64, 3, 3]),
    ] {
        let table = [0, 1, 2].map(|which| {
            let spread = |noise: u64| (noise % kinds).wrapping_mul(0x9e37_79b9_7f4a_7c15) as i64;
            let noise = data::noise::<u64>(LEN, which as u64);
            Vec::from_iter(noise.into_iter().map(|noise| spread(noise) >> (64 - bits[which])))
        });
        let rows = Vec::from_iter(
            (0..LEN).map(|row| (table[0][row], Reverse(table[1][row]), table[2][row])),
        );
        let [a, b, c] = table.map(|column| stream.upload(&column).unwrap());
        let columns = [Column::ascending(&a), Column::descending(&b), Column::ascending(&c)];
        check(&stream, &columns, &rows, &format!("{bits:?}"));
    }
}

#[test]
fn nulls_stay_out_of_a_columns_range() {
    let (stream, bitmap) = (stream(), data::noise::<u8>(LEN / 8 + 1, 1));
    let is_valid = |row: usize| bitmap[row / 8] >> (row % 8) & 1 == 1;
    let mut numbers = data::small(LEN, 0..=40, 2, |n| (1 << 50) + n as u64);
    (0..LEN).filter(|&row| !is_valid(row)).for_each(|row| numbers[row] = row as u64);
    let last = data::small(LEN, -3..=3, 3, i64::from);
    let rows =
        Vec::from_iter((0..LEN).map(|row| (is_valid(row).then_some(numbers[row]), last[row])));

    let (numbers, last) = (stream.upload(&numbers).unwrap(), stream.upload(&last).unwrap());
    let (validity, none) = (stream.upload(&bitmap).unwrap(), stream.zeros::<u8>(LEN).unwrap());
    let columns = [
        Column::ascending(&last).nulls_last(&none, 0),
        Column::ascending(&numbers).nulls_first(&validity, 0),
        Column::ascending(&last),
    ];
    check(&stream, &columns, &rows, "nulls");
}

/// The strings part from a common stem at any place, or end there, perhaps after a zero.
#[test]
fn strings_that_share_prefixes_of_any_length() {
    let stream = stream();
    for (shared, order) in [(0, Order::Ascending), (13, Order::Descending)] {
        let string = |noise: u64| {
            let tail: &[u8] = [&b""[..], b"\0", b"\0\0", b"\xff", b"y1", b"y2"][noise as usize % 6];
            [&vec![b'x'; shared + (noise >> 32) as usize % 90], tail].concat()
        };
        let strings = Vec::from_iter(data::noise(LEN, 4).into_iter().map(string));
        let last = data::small(LEN, 0..=2, 5, |n| n as u8);
        let (offsets, bytes) = upload_strings(&stream, &strings);
        let uploaded = stream.upload(&last).unwrap();
        let columns = [Column::strings(&offsets, &bytes, order), Column::ascending(&uploaded)];
        match order {
            Order::Ascending => {
                check(&stream, &columns, &Vec::from_iter(strings.iter().zip(last)), "up")
            }
            _ => check(
                &stream,
                &columns,
                &Vec::from_iter(strings.iter().map(Reverse).zip(last)),
                "down",
            ),
        }
    }
}

#[test]
fn keys_after_a_users_comparator_are_sorted_without_its_ties() {
    let stream = stream();
    let [first, own] = [6, 7].map(|seed| data::small(LEN, 0..=20, seed, |n| n as u32));
    let names = data::small(LEN, 0..=99, 8, |n| format!("Customer#{n:09}").into_bytes());
    let (offsets, bytes) = upload_strings(&stream, &names);
    let uploaded = [&first, &own].map(|column| stream.upload(column).unwrap());
    let columns = [
        Column::ascending(&uploaded[0]),
        Column::ordered_by(&uploaded[1], &LESS),
        Column::strings(&offsets, &bytes, Order::Ascending),
    ];
    let rows = Vec::from_iter((0..LEN).map(|row| (first[row], own[row], &names[row])));
    check(&stream, &columns, &rows, "after a column of ours");
    check(&stream, &columns[1..], &Vec::from_iter(own.iter().zip(&names)), "first");
}
