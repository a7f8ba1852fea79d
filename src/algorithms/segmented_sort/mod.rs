//! Stable sorts within segments.

pub(super) mod launches;
mod options;

use bytemuck::Pod;

use crate::error::Result;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::index::Index;
use crate::types::key::Key;
use crate::types::segments::Segments;

pub use self::options::SegmentedSort;

/// Sorts each segment in place, ascending and stably. [`SegmentedSort`] has the other orders.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let mut keys = stream.upload(&[9, 4, 7, 3, 1])?;
/// hipprim::segmented_sort(&stream, hipprim::Segments::of_len(3), &mut keys)?;
/// assert_eq!(keys.to_vec()?, [4, 7, 9, 1, 3]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_sort<K: Key>(
    stream: &Stream,
    segments: Segments,
    keys: &mut DeviceSlice<K>,
) -> Result<()> {
    SegmentedSort::new().keys(stream, segments, keys)
}

/// A [`segmented_sort`] that moves `values`, which may be of any size, with the keys.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (mut keys, mut values) = (stream.upload(&[9, 4, 7, 3])?, stream.upload(b"abcd")?);
/// hipprim::segmented_sort_pairs(&stream, hipprim::Segments::of_len(2), &mut keys, &mut values)?;
/// assert_eq!(values.to_vec()?, b"badc");
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_sort_pairs<K: Key, V: Pod>(
    stream: &Stream,
    segments: Segments,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    SegmentedSort::new().pairs(stream, segments, keys, values)
}

/// Writes the indices that would sort each segment, counted from that segment's start.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (keys, mut indices) = (stream.upload(&[9, 4, 7, 3, 1])?, stream.zeros::<u32>(5)?);
/// hipprim::segmented_argsort(&stream, hipprim::Segments::of_len(3), &keys, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [1, 2, 0, 1, 0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_argsort<K: Key, I: Index>(
    stream: &Stream,
    segments: Segments,
    keys: &DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    SegmentedSort::new().argsort(stream, segments, keys, indices)
}
