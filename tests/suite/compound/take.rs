//! Gathers of strings and bits.

use hipprim::{Error, Take, bit_flags};
use hipprim_tests::{assert_holds, data, dirty_scratch, stream};

fn offsets_of(lengths: impl Iterator<Item = usize>, first: usize) -> Vec<i32> {
    let ends = lengths.scan(first, |end, len| {
        *end += len;
        Some(*end as i32)
    });
    [first as i32].into_iter().chain(ends).collect()
}

/// A row that is out of range is empty.
fn taken(offsets: &[i32], bytes: &[u8], rows: &[i64]) -> (Vec<i32>, Vec<u8>) {
    let string = |&row: &i64| {
        let ends = usize::try_from(row).ok().and_then(|row| offsets.get(row..row + 2));
        ends.map_or(&[][..], |ends| &bytes[ends[0] as usize..ends[1] as usize])
    };
    (
        offsets_of(rows.iter().map(|row| string(row).len()), 0),
        rows.iter().flat_map(string).copied().collect(),
    )
}

#[test]
fn strings_of_any_lengths_in_any_order() {
    let stream = stream();
    type Length = fn(usize) -> usize;
    let recipes: [(usize, Length); 5] = [
        (0, |_| 0),
        (3000, |_| 0),
        (2500, |row| row * 7 % 23),
        (4200, |row| usize::from(row % 900 == 5) * 3),
        (40, |row| if row % 19 == 2 { 20_001 } else { row % 3 }),
    ];
    for (count, length) in recipes {
        let offsets = offsets_of((0..count).map(length), count % 3);
        let bytes = data::noise::<u8>(offsets[count] as usize, 1);
        let (on_device, bytes_on_device) =
            (stream.upload(&offsets).unwrap(), stream.upload(&bytes).unwrap());
        for rows in [
            Vec::from_iter(0..count as i64),
            data::small(count, 0..=count as i32 - 1, 2, i64::from),
        ] {
            let found = hipprim::gather_strings(
                &stream,
                &on_device,
                &bytes_on_device,
                &stream.upload(&rows).unwrap(),
            );
            let (found, expected) = (found.unwrap(), taken(&offsets, &bytes, &rows));
            assert_holds(&found.0, &expected.0, count);
            assert_holds(&found.1, &expected.1, count);
        }
    }
}

#[test]
fn strings_into_a_view_with_a_count_and_missing_rows() {
    let (stream, offsets) = (stream(), offsets_of((0..99).map(|row| row % 30), 0));
    let (bytes, rows) =
        (data::noise::<u8>(offsets[99] as usize, 1), data::small(5000, -5..=110, 2, i64::from));
    let (mut expected, expected_bytes) = taken(&offsets, &bytes, &rows[..2100]);
    expected.resize(5001, expected_bytes.len() as i32);
    let (offsets, bytes, rows) = (
        stream.upload(&offsets).unwrap(),
        stream.upload(&bytes).unwrap(),
        stream.upload(&rows).unwrap(),
    );
    let mut scratch =
        dirty_scratch(&stream, &Take::new().layout(5000, stream.device().arch()).unwrap());
    let (count, mut offsets_out) =
        (stream.upload(&[2100u32]).unwrap(), stream.buffer(5001).unwrap());
    let mut bytes_out = stream.zeros(expected_bytes.len() + 12).unwrap();
    let mut take = Take::new().skip_out_of_range().scratch(&mut scratch).len_from(&count);
    take.strings(&stream, &offsets, &bytes, &rows, &mut offsets_out, &mut bytes_out.slice_mut(3..))
        .unwrap();
    assert_holds(&offsets_out, &expected, "offsets");
    assert_holds(&bytes_out, &[&[0; 3][..], &expected_bytes, &[0; 9]].concat(), "bytes");

    take.strings(
        &stream,
        &offsets,
        &bytes,
        &rows,
        &mut offsets_out,
        &mut bytes_out.slice_mut(..100),
    )
    .unwrap();
    let short = stream.synchronize();
    assert!(
        matches!(short, Err(Error::OutputTooShort { len: 100, needed, .. }) if needed == expected_bytes.len()),
        "{short:?}"
    );
}

#[test]
fn bad_rows_and_offsets_are_reported() {
    let stream = stream();
    let error = |offsets: &[i32], rows: &[i32]| {
        let (offsets, rows) = (stream.upload(offsets).unwrap(), stream.upload(rows).unwrap());
        hipprim::gather_strings(&stream, &offsets, &stream.zeros(9).unwrap(), &rows).unwrap_err()
    };
    assert!(matches!(
        error(&[0, 4, 9], &[0, 2]),
        Error::IndexOutOfRange { position: 1, index: 2, len: 2, .. }
    ));
    assert!(matches!(error(&[], &[0]), Error::IndexOutOfRange { len: 0, .. }));
    assert!(matches!(error(&[0, 4, 10], &[1]), Error::BadOffset { position: 2, offset: 10, .. }));
    assert!(matches!(error(&[0, 4, 3], &[1]), Error::BadOffset { position: 2, offset: 3, .. }));
    assert!(matches!(error(&[-1, 4], &[0]), Error::BadOffset { position: 0, offset: -1, .. }));
}

#[test]
fn bits_from_any_first_bit() {
    let (stream, bitmap) = (stream(), data::noise::<u8>(40, 1));
    let on_device = stream.upload(&bitmap).unwrap();
    let bits = bit_flags(&on_device, 5, 300);
    for len in [0, 1, 8, 67, 4099] {
        let rows = data::small(len, -2..=305, 2, |row| row);
        let bit = |row: i32| {
            u8::from(
                (0..300).contains(&row)
                    && bitmap[(row as usize + 5) / 8] >> ((row + 5) % 8) & 1 == 1,
            )
        };
        let expected = Vec::from_iter(
            rows.chunks(8).map(|rows| rows.iter().rfold(0, |byte, &row| byte << 1 | bit(row))),
        );
        let mut output = stream.upload(&vec![0xff; expected.len()]).unwrap();
        Take::new()
            .skip_out_of_range()
            .bits(&stream, &bits, &stream.upload(&rows).unwrap(), &mut output)
            .unwrap();
        assert_holds(&output, &expected, len);
    }
    let (rows, mut output) = (stream.upload(&[300u32]).unwrap(), stream.buffer(2).unwrap());
    assert!(matches!(
        hipprim::gather_bits(&stream, &bits, &rows, &mut output),
        Err(Error::WrongOutputLength { needed: 1, .. })
    ));
    hipprim::gather_bits(&stream, &bits, &rows, &mut output.slice_mut(..1)).unwrap();
    assert!(matches!(
        stream.synchronize(),
        Err(Error::IndexOutOfRange { index: 300, len: 300, .. })
    ));
}
