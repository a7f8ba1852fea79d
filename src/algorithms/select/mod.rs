//! Selection and partition, by flags or by a predicate.

mod options;
pub(crate) mod plan;

use bytemuck::Pod;

use crate::error::Result;
use crate::plan::options::with_exact_outputs;
use crate::runtime::buffer::Buffer;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::functor::Predicate;

pub use self::options::Select;

/// Waits for the items whose flag is not 0, in order. [`Select`] does not wait.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (items, flags) = (stream.upload(&[5, 6, 7])?, stream.upload(&[1, 0, 1])?);
/// assert_eq!(hipprim::select(&stream, &items, &flags)?.to_vec()?, [5, 7]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn select<T: Pod>(
    stream: &Stream,
    items: &DeviceSlice<T>,
    flags: &DeviceSlice<u8>,
) -> Result<Buffer<T>> {
    with_exact_outputs(stream, |len, count| {
        let mut kept = stream.zeros(len)?;
        Select::new().truncate().select(stream, items, flags, &mut kept, count).map(|()| kept)
    })
}

/// Writes the items whose flag is not 0 and then the others, both in order, and waits for how many
/// came first.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (items, flags) = (stream.upload(&[5, 6, 7, 8])?, stream.upload(&[0, 0, 1, 0])?);
/// let mut output = stream.zeros(4)?;
/// assert_eq!(hipprim::partition(&stream, &items, &flags, &mut output)?, 1);
/// assert_eq!(output.to_vec()?, [7, 5, 6, 8]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn partition<T: Pod>(
    stream: &Stream,
    items: &DeviceSlice<T>,
    flags: &DeviceSlice<u8>,
    output: &mut DeviceSlice<T>,
) -> Result<usize> {
    let mut count = stream.zeros::<u64>(1)?;
    Select::new().partition(stream, items, flags, output, &mut count)?;
    Ok(count.to_vec()?[0] as usize)
}

/// Waits for the items that `predicate` keeps, in order. [`functors`](crate::functors) shows how to write one.
pub fn select_if<T: Pod>(
    stream: &Stream,
    items: &DeviceSlice<T>,
    predicate: impl Predicate<T> + Copy,
) -> Result<Buffer<T>> {
    with_exact_outputs(stream, |len, count| {
        let mut kept = stream.zeros(len)?;
        Select::new()
            .truncate()
            .select_if(stream, items, &mut kept, count, predicate)
            .map(|()| kept)
    })
}

/// A [`partition`] that puts first the items that `predicate` keeps.
pub fn partition_if<T: Pod>(
    stream: &Stream,
    items: &DeviceSlice<T>,
    output: &mut DeviceSlice<T>,
    predicate: impl Predicate<T>,
) -> Result<usize> {
    let mut count = stream.zeros::<u64>(1)?;
    Select::new().partition_if(stream, items, output, &mut count, predicate)?;
    Ok(count.to_vec()?[0] as usize)
}
