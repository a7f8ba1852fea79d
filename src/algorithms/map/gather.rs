//! Reading items by their indices.

use bytemuck::Pod;

use super::permute::gathering;
use crate::error::Result;
use crate::plan::options::Options;
use crate::runtime::operand::equal_lengths;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::index::{Index, indices_of};

/// `output[i] = source[indices[i]]`. With [`argsort`](crate::argsort), this sorts a table of many
/// columns. [`Gather`] has the options.
///
/// `indices` and `output` must have equal lengths. An index that is out of range makes the stream's
/// next wait return [`Error::IndexOutOfRange`](crate::Error::IndexOutOfRange).
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (source, mut output) = (stream.upload(&[5, 6])?, stream.buffer(3)?);
/// hipprim::gather(&stream, &source, &stream.upload(&[1, 1, 0])?, &mut output)?;
/// assert_eq!(output.to_vec()?, [6, 6, 5]);
///
/// hipprim::gather(&stream, &source, &stream.upload(&[1, 2, 0])?, &mut output)?;
/// assert!(matches!(output.to_vec(), Err(hipprim::Error::IndexOutOfRange { position: 1, .. })));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn gather<T: Pod, I: Index>(
    stream: &Stream,
    source: &DeviceSlice<T>,
    indices: &DeviceSlice<I>,
    output: &mut DeviceSlice<T>,
) -> Result<()> {
    Gather::new().gather(stream, source, indices, output)
}

/// A [`gather`], with its length and an item for indices that are out of range. It needs no scratch.
///
/// ```
/// use hipprim::{Device, Gather};
///
/// let stream = Device::preferred()?.stream()?;
/// let (source, indices) = (stream.upload(&[5.0f32, 6.0])?, stream.upload(&[1, -1, 0])?);
/// let (count, mut output) = (stream.upload(&[2u32])?, stream.zeros(3)?);
/// Gather::new().or(-1.0).len_from(&count).gather(&stream, &source, &indices, &mut output)?;
/// assert_eq!(output.to_vec()?, [6.0, -1.0, 0.0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Gather<T, L = ()> {
    stand_in: Option<T>,
    options: Options<'static, (), L>,
}

impl<T> Default for Gather<T> {
    fn default() -> Self {
        Self { stand_in: None, options: Options::default() }
    }
}

impl<T> Gather<T> {
    /// For all the indices, which must be in range.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<T: Pod, L> Gather<T, L> {
    /// Gives `item` for an index that is negative or past the end, as a left join needs.
    pub fn or(self, item: T) -> Self {
        Self { stand_in: Some(item), ..self }
    }

    /// Uses only the first `count` indices, or all if there are fewer. `count` is one item, which the
    /// GPU reads when the call runs, so nothing waits. The output beyond it is not written.
    pub fn len_from<I: Index>(self, count: &DeviceSlice<I>) -> Gather<T, &DeviceSlice<I>> {
        Gather { stand_in: self.stand_in, options: self.options.with_count(count) }
    }

    /// As [`gather`].
    pub fn gather<I: Index>(
        &mut self,
        stream: &Stream,
        source: &DeviceSlice<T>,
        indices: &DeviceSlice<I>,
        output: &mut DeviceSlice<T>,
    ) -> Result<()> {
        let operands =
            [("indices", indices.span()), ("output", output.span()), ("source", source.span())];
        let length = self.options.length(equal_lengths(&operands[..2])?);
        let mut params =
            gathering(source.span().into(), indices_of(indices), length, output.address())?;
        // SAFETY: the arrays are borrowed, and `output` is as long as `indices`.
        self.options.call(stream, "gather", &operands, |call| unsafe {
            match self.stand_in.as_ref().map(bytemuck::bytes_of) {
                None => params.faults = call.faults_of("indices"),
                Some(item) if item.len() <= size_of_val(&params.stand_in) => {
                    params.has_stand_in = 1;
                    bytemuck::bytes_of_mut(&mut params.stand_in)[..item.len()]
                        .copy_from_slice(item);
                }
                // One that is too large to carry goes everywhere, and stays where nothing is found.
                Some(item) => call.fill(output.address(), item, length)?,
            }
            call.permute(&params)
        })
    }
}
