//! An inner join of two key columns, with repeats on both sides.

use hipprim::{Buffer, Device, DeviceSlice, Result, Scan, Segments, op};
use jobs::{gathered, gpu, zipped};

/// Each pair of rows with equal keys, by left row and then by right row.
fn join(left: &DeviceSlice<u32>, right: &DeviceSlice<u32>) -> Result<[Buffer<i64>; 2]> {
    let stream = left.stream();
    let (mut sorted, mut right_rows) = (right.try_clone()?, stream.buffer::<i64>(right.len())?);
    hipprim::sequence(stream, &mut right_rows)?;
    hipprim::sort_pairs(stream, &mut sorted, &mut right_rows)?;

    // Each left row matches one stretch of the sorted keys.
    let (mut begins, mut ends) = (stream.buffer::<i64>(left.len())?, stream.buffer(left.len())?);
    hipprim::lower_bound(stream, &sorted, left, &mut begins)?;
    hipprim::upper_bound(stream, &sorted, left, &mut ends)?;
    let matches = zipped(&ends, &begins, gpu::Subtract)?;

    // It gets a segment of the output, as long as that stretch.
    let mut offsets = stream.zeros::<i64>(left.len() + 1)?;
    hipprim::inclusive_scan(stream, &matches, &mut offsets.slice_mut(1..), op::Sum)?;
    let pairs = offsets.slice(left.len()..).to_vec()?[0] as usize;
    let (mut places, mut left_rows) = (stream.buffer(pairs)?, stream.buffer(pairs)?);
    hipprim::sequence(stream, &mut places)?;
    hipprim::upper_bound(stream, &offsets.slice(1..), &places, &mut left_rows)?;
    stream.fill(&mut places, 1)?;
    Scan::new().exclusive_in_place(
        stream,
        Segments::from_offsets(&offsets),
        &mut places,
        0,
        op::Sum,
    )?;

    let in_sorted = zipped(&gathered(&begins, &left_rows)?, &places, gpu::Add)?;
    Ok([left_rows, gathered(&right_rows, &in_sorted)?])
}

fn joined(left: &[u32], right: &[u32]) -> Result<Vec<(i64, i64)>> {
    let stream = Device::preferred()?.stream()?;
    let [left_rows, right_rows] = join(&stream.upload(left)?, &stream.upload(right)?)?;
    Ok(left_rows.to_vec()?.into_iter().zip(right_rows.to_vec()?).collect())
}

fn main() -> Result<()> {
    let (left, right) = ([7, 3, 9, 7], [7, 1, 3, 7]);
    println!("{left:?} and {right:?} match in rows {:?}", joined(&left, &right)?);
    Ok(())
}

#[test]
fn it_equals_nested_loops() {
    let mut rng = fastrand::Rng::with_seed(1);
    for lengths in [[0, 5], [5, 0], [900, 700]] {
        let [left, right] = lengths.map(|len| Vec::from_iter((0..len).map(|_| rng.u32(..300))));
        let all = (0..lengths[0]).flat_map(|l| (0..lengths[1]).map(move |r| (l, r)));
        let expected = all.filter(|&(l, r)| left[l as usize] == right[r as usize]);
        assert_eq!(joined(&left, &right).unwrap(), Vec::from_iter(expected));
    }
}
