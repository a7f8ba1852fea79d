//! The stable merge sort.

pub(super) mod launches;
pub(super) mod merge_tree;
mod options;
pub(super) mod scratch;

use bytemuck::Pod;

use crate::error::Result;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::key::Key;

pub use self::options::MergeSort;

/// Sorts `keys` in place, ascending and stably. [`MergeSort`] has the other forms.
pub fn merge_sort<K: Key>(stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()> {
    MergeSort::new().keys(stream, keys)
}

/// Sorts `keys` in place, ascending and stably, and moves `values` with them.
pub fn merge_sort_pairs<K: Key, V: Pod>(
    stream: &Stream,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    MergeSort::new().pairs(stream, keys, values)
}
