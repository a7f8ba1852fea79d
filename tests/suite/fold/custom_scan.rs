//! Scans with users' operators and equalities.

use hipprim::{ScanByKey, f16, op};
use hipprim_tests::functors::{Compose, Point, SameCell, WideSum, Within, affine_maps, compose};
use hipprim_tests::{assert_holds, data, dirty_scratch, reference, stream};

use crate::sort::custom_sort::points;

const LEN: usize = 20_003;

#[test]
fn accumulators_wider_than_the_values() {
    let (stream, keys) = (stream(), data::segments::<i64>(LEN, 3000, 1));
    let device_keys = stream.upload(&keys).unwrap();

    let bytes = data::noise::<u8>(LEN, 2);
    let (widened, mut totals) =
        (bytes.iter().map(|&byte| u64::from(byte)).collect::<Vec<_>>(), stream.zeros(LEN).unwrap());
    hipprim::exclusive_scan_by_key(
        &stream,
        &device_keys,
        &stream.upload(&bytes).unwrap(),
        &mut totals,
        1 << 40,
        WideSum {},
    )
    .unwrap();
    assert_holds(
        &totals,
        &reference::scan(&keys, &widened, Some(1 << 40), |a, b| a + b),
        "u8 into u64",
    );

    let halves = data::small(LEN, 0..=2000, 3, |n| f16::from_f32(n as f32));
    let (widened, mut totals) =
        (halves.iter().map(|half| half.to_f32()).collect::<Vec<_>>(), stream.zeros(LEN).unwrap());
    hipprim::inclusive_scan_by_key(
        &stream,
        &device_keys,
        &stream.upload(&halves).unwrap(),
        &mut totals,
        WideSum {},
    )
    .unwrap();
    assert_holds(&totals, &reference::scan(&keys, &widened, None, |a, b| a + b), "f16 into f32");
}

#[test]
fn an_equality_with_state_and_a_built_in_operator() {
    let (stream, keys, values) =
        (stream(), data::small(LEN, 0..=9, 4, |n| n as f32), data::noise::<u16>(LEN, 5));
    let scan = ScanByKey::new().equality(Within { rise: 6.5 });
    let mut scratch = dirty_scratch(
        &stream,
        &scan.layout::<f32, u16>(op::Xor, LEN, stream.device().arch()).unwrap(),
    );
    let mut output = stream.upload(&values).unwrap();
    scan.scratch(&mut scratch)
        .inclusive_in_place(&stream, &stream.upload(&keys).unwrap(), &mut output, op::Xor)
        .unwrap();
    assert_holds(
        &output,
        &reference::scan_by(&keys, |a, b| b - a <= 6.5, &values, None, |a, b| a ^ b),
        "within",
    );
}

#[test]
fn struct_keys_with_a_non_commutative_operator() {
    let (stream, mut keys, values) = (stream(), points(LEN), affine_maps(LEN));
    keys.sort_by_key(|point| (point.x, point.y));
    let same = |a: &Point, b: &Point| (a.x, a.y) == (b.x, b.y);
    let (device_keys, mut scan) =
        (stream.upload(&keys).unwrap(), ScanByKey::new().equality(SameCell {}));

    let mut output = stream.zeros(LEN).unwrap();
    scan.exclusive(
        &stream,
        &device_keys,
        &stream.upload(&values).unwrap(),
        &mut output,
        values[0],
        Compose {},
    )
    .unwrap();
    assert_holds(
        &output,
        &reference::scan_by(&keys, same, &values, Some(values[0]), compose),
        "maps",
    );

    let mut ids = stream.zeros::<u32>(LEN).unwrap();
    scan.segment_ids(&stream, &device_keys, &mut ids).unwrap();
    let expected: Vec<u32> =
        keys.chunk_by(same).zip(0..).flat_map(|(run, id)| vec![id; run.len()]).collect();
    assert_holds(&ids, &expected, "ids");
}

#[test]
fn equalities_from_an_ordinary_header() {
    use hipprim_tests::functors::{SameHalfBits, SameTens};

    let stream = stream();
    let mut ids = stream.zeros::<u32>(3).unwrap();
    let zeros = stream.upload(&[f16::ZERO, f16::ZERO, f16::NEG_ZERO]).unwrap();
    ScanByKey::new().equality(SameHalfBits {}).segment_ids(&stream, &zeros, &mut ids).unwrap();
    assert_eq!(ids.to_vec().unwrap(), [0, 0, 1]);
    let numbers = stream.upload(&[9, u32::MAX - 1, u32::MAX]).unwrap();
    ScanByKey::new().equality(SameTens {}).segment_ids(&stream, &numbers, &mut ids).unwrap();
    assert_eq!(ids.to_vec().unwrap(), [0, 1, 1]);
}
