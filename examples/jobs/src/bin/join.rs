//! An inner join of two key columns, with repeats on both sides.

use hipprim::{Buffer, Device, DeviceSlice, Expand, Result, Segments, map, op, table};
use jobs::gpu;

/// Each pair of rows with equal keys, by left row and then by right row.
fn join(left: &DeviceSlice<u32>, right: &DeviceSlice<u32>) -> Result<[Buffer<u32>; 2]> {
    let stream = left.stream();
    let (mut sorted, mut sorted_rows) = (right.try_clone()?, stream.buffer(right.len())?);
    hipprim::sequence(stream, &mut sorted_rows)?;
    hipprim::sort_pairs(stream, &mut sorted, &mut sorted_rows)?;

    // Each left row matches one stretch of the sorted keys, and gets a segment of the output as long as that.
    let (mut starts, mut ends) = (stream.buffer(left.len())?, stream.buffer(left.len())?);
    hipprim::equal_range(stream, &sorted, left, &mut starts, &mut ends)?;
    let mut offsets = stream.zeros(left.len() + 1)?;
    hipprim::inclusive_scan(
        stream,
        &map((&starts, &ends), gpu::Matches),
        &mut offsets.slice_mut(1..),
        op::Sum,
    )?;

    let pairs = offsets.slice(left.len()..).to_vec()?[0] as usize;
    let (mut left_rows, mut ranks) = (stream.buffer(pairs)?, stream.buffer(pairs)?);
    Expand::new().with_ranks(
        stream,
        Segments::from_offsets(&offsets),
        &mut left_rows,
        &mut ranks,
    )?;
    let right_rows = map((&left_rows, &ranks, table(&starts), table(&sorted_rows)), gpu::RightRow)
        .collect(stream)?;
    Ok([left_rows, right_rows])
}

fn joined(left: &[u32], right: &[u32]) -> Result<Vec<(u32, u32)>> {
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
