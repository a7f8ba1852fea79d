//! The stable sort that picks its own method.

mod counting;
pub(super) mod job;
mod options;
pub(super) mod plan;

use bytemuck::Pod;

use crate::error::Result;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::index::Index;
use crate::types::sort_key::SortKey;

pub use self::options::Sort;

/// Sorts `keys` in place, ascending and stably, by whichever method is fastest for their type, length
/// and values. Numbers get the bits that [`merge_sort`](crate::merge_sort) gives. [`Sort`] has the options.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let mut keys = stream.upload(&[*b"pear", *b"kiwi", *b"lime"])?;
/// hipprim::sort(&stream, &mut keys)?;
/// assert_eq!(keys.to_vec()?, [*b"kiwi", *b"lime", *b"pear"]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn sort<K: SortKey>(stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()> {
    Sort::new().keys(stream, keys)
}

/// A [`sort`] that moves `values`, which may be of any size, with the keys.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (mut keys, mut values) = (stream.upload(&[3, -1, 3])?, stream.upload(b"abc")?);
/// hipprim::sort_pairs(&stream, &mut keys, &mut values)?;
/// assert_eq!(values.to_vec()?, b"bac");
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn sort_pairs<K: SortKey, V: Pod>(
    stream: &Stream,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    Sort::new().pairs(stream, keys, values)
}

/// Writes the indices that would [`sort`] `keys`, for [`gather`](crate::gather).
pub fn argsort<K: SortKey, I: Index>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    Sort::new().argsort(stream, keys, indices)
}
