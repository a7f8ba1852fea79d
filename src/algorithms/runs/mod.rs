//! Runs of equal neighbouring keys, which need not be sorted.

mod offsets;
mod options;

use bytemuck::Pod;

use crate::error::Result;
use crate::plan::options::with_exact_outputs;
use crate::runtime::buffer::Buffer;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::functor::Operator;
use crate::types::index::Index;
use crate::types::key::Key;

pub use self::offsets::{SegmentOffsets, segment_offsets};
pub use self::options::Runs;

/// Waits for the first key of each run. [`Runs`] does not wait.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let keys = stream.upload(&[7, 7, 3, 7])?;
/// assert_eq!(hipprim::unique(&stream, &keys)?.to_vec()?, [7, 3, 7]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn unique<K: Key>(stream: &Stream, keys: &DeviceSlice<K>) -> Result<Buffer<K>> {
    with_exact_outputs(stream, |len, count| {
        let mut firsts = stream.zeros(len)?;
        Runs::new().truncate().unique(stream, keys, &mut firsts, count).map(|()| firsts)
    })
}

/// Waits for the first key and the length of each run.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let keys = stream.upload(&[7, 7, 3, 7])?;
/// let (keys, lengths) = hipprim::run_length_encode::<_, u32>(&stream, &keys)?;
/// assert_eq!((keys.to_vec()?, lengths.to_vec()?), (vec![7, 3, 7], vec![2, 1, 1]));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn run_length_encode<K: Key, I: Index>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
) -> Result<(Buffer<K>, Buffer<I>)> {
    with_exact_outputs(stream, |len, count| {
        let (mut firsts, mut lengths) = (stream.zeros(len)?, stream.zeros(len)?);
        Runs::new()
            .truncate()
            .lengths(stream, keys, &mut firsts, &mut lengths, count)
            .map(|()| (firsts, lengths))
    })
}

/// Waits for the first key of each run, and the fold of its values.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (keys, values) = (stream.upload(&[7, 7, 3])?, stream.upload(&[1.0f32, 2.0, 4.0])?);
/// let (keys, sums) = hipprim::reduce_by_key(&stream, &keys, &values, hipprim::op::Sum)?;
/// assert_eq!((keys.to_vec()?, sums.to_vec()?), (vec![7, 3], vec![3.0, 4.0]));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn reduce_by_key<K: Key, V: Pod, O: Operator<V> + Copy>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    values: &DeviceSlice<V>,
    op: O,
) -> Result<(Buffer<K>, Buffer<O::Output>)> {
    with_exact_outputs(stream, |len, count| {
        let (mut firsts, mut folds) = (stream.zeros(len)?, stream.zeros(len)?);
        Runs::new()
            .truncate()
            .reduce(stream, keys, values, &mut firsts, &mut folds, count, op)
            .map(|()| (firsts, folds))
    })
}
