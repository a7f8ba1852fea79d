//! Scans of a whole slice, or within segments. They run the kernel of the scan by key, with no keys.

mod options;

use bytemuck::Pod;

use crate::error::Result;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::functor::Operator;
use crate::types::segments::Segments;

pub use self::options::Scan;

/// Writes, for each item, the fold of the values up to and including its own. [`Scan`] has the other forms.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (values, mut totals) = (stream.upload(&[200u8, 100, 1])?, stream.zeros(3)?);
/// hipprim::inclusive_scan(&stream, &values, &mut totals, hipprim::op::WideSum)?;
/// assert_eq!(totals.to_vec()?, [200u64, 300, 301]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn inclusive_scan<V: Pod, O: Operator<V>>(
    stream: &Stream,
    values: &DeviceSlice<V>,
    output: &mut DeviceSlice<O::Output>,
    op: O,
) -> Result<()> {
    Scan::new().inclusive(stream, Segments::ONE, values, output, op)
}

/// Writes, for each item, the fold of `init` and the values before its own.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (counts, mut offsets) = (stream.upload(&[2u32, 0, 3])?, stream.zeros(3)?);
/// hipprim::exclusive_scan(&stream, &counts, &mut offsets, 0, hipprim::op::Sum)?;
/// assert_eq!(offsets.to_vec()?, [0, 2, 2]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn exclusive_scan<V: Pod, O: Operator<V>>(
    stream: &Stream,
    values: &DeviceSlice<V>,
    output: &mut DeviceSlice<O::Output>,
    init: O::Output,
    op: O,
) -> Result<()> {
    Scan::new().exclusive(stream, Segments::ONE, values, output, init, op)
}

/// An [`inclusive_scan`] that starts afresh in each segment.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (values, mut totals) = (stream.upload(&[1, 2, 3, 4])?, stream.zeros(4)?);
/// let rows = hipprim::Segments::of_len(2);
/// hipprim::segmented_inclusive_scan(&stream, rows, &values, &mut totals, hipprim::op::Sum)?;
/// assert_eq!(totals.to_vec()?, [1, 3, 3, 7]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_inclusive_scan<V: Pod, O: Operator<V>>(
    stream: &Stream,
    segments: Segments,
    values: &DeviceSlice<V>,
    output: &mut DeviceSlice<O::Output>,
    op: O,
) -> Result<()> {
    Scan::new().inclusive(stream, segments, values, output, op)
}

/// An [`exclusive_scan`] that starts from `init` in each segment.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (values, mut totals) = (stream.upload(&[1, 2, 3, 4])?, stream.zeros(4)?);
/// let rows = hipprim::Segments::of_len(2);
/// hipprim::segmented_exclusive_scan(&stream, rows, &values, &mut totals, 10, hipprim::op::Sum)?;
/// assert_eq!(totals.to_vec()?, [10, 11, 10, 13]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_exclusive_scan<V: Pod, O: Operator<V>>(
    stream: &Stream,
    segments: Segments,
    values: &DeviceSlice<V>,
    output: &mut DeviceSlice<O::Output>,
    init: O::Output,
    op: O,
) -> Result<()> {
    Scan::new().exclusive(stream, segments, values, output, init, op)
}
