//! Scan by key.

pub(crate) mod heads;
mod options;
pub(crate) mod plan;

use bytemuck::Pod;

use crate::error::Result;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::functor::Operator;
use crate::types::index::Index;
use crate::types::key::Key;

pub use self::options::ScanByKey;

/// Writes, for each item, the fold of its segment's values up to and including its own.
///
/// A segment is a run of equal neighbouring keys, which need not be sorted. [`ScanByKey`] has the
/// other forms.
pub fn inclusive_scan_by_key<K: Key, V: Pod, O: Operator<V>>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    values: &DeviceSlice<V>,
    output: &mut DeviceSlice<O::Output>,
    op: O,
) -> Result<()> {
    ScanByKey::new().inclusive(stream, keys, values, output, op)
}

/// Writes, for each item, the fold of `init` and its segment's values before its own.
///
/// `init` starts every segment, and need not be an identity.
pub fn exclusive_scan_by_key<K: Key, V: Pod, O: Operator<V>>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    values: &DeviceSlice<V>,
    output: &mut DeviceSlice<O::Output>,
    init: O::Output,
    op: O,
) -> Result<()> {
    ScanByKey::new().exclusive(stream, keys, values, output, init, op)
}

/// Numbers the runs of equal keys from 0: `[7, 7, 3, 7]` gives `[0, 0, 1, 2]`. For sorted keys that
/// is their dense rank.
pub fn segment_ids<K: Key, I: Index>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    ids: &mut DeviceSlice<I>,
) -> Result<()> {
    ScanByKey::new().segment_ids(stream, keys, ids)
}
