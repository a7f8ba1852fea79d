//! Steps that several examples take.
#![allow(dead_code)] // No example takes them all.

use hipprim::bytemuck::Pod;
use hipprim::{Buffer, DeviceSlice, Index, Operator, Result, Scan, Segments, op};

/// `a[i] op b[i]` for each `i`, as a reduction of rows of two. `identity` must be the operator's.
pub fn pairwise<T: Pod>(
    a: &DeviceSlice<T>,
    b: &DeviceSlice<T>,
    identity: T,
    operator: impl Operator<T, Output = T>,
) -> Result<Buffer<T>> {
    let (stream, len) = (a.stream(), a.len());
    let (mut rows, mut places) = (stream.zeros(2 * len)?, stream.zeros::<u64>(len)?);
    for (column, items) in [(0, a), (1, b)] {
        stream.fill(&mut places, 2)?;
        Scan::new().exclusive_in_place(stream, Segments::ONE, &mut places, column, op::Sum)?;
        hipprim::scatter(stream, items, &places, &mut rows)?;
    }
    let mut results = stream.zeros(len)?;
    hipprim::segmented_reduce(
        stream,
        Segments::of_len(2),
        &rows,
        &mut results,
        identity,
        operator,
    )?;
    Ok(results)
}

/// `source[indices[i]]` for each `i`.
pub fn gathered<T: Pod, I: Index>(
    source: &DeviceSlice<T>,
    indices: &DeviceSlice<I>,
) -> Result<Buffer<T>> {
    let mut output = source.stream().zeros(indices.len())?;
    hipprim::gather(source.stream(), source, indices, &mut output).map(|()| output)
}
