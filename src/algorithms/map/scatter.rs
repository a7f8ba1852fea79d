//! Writing items to their indices.

use bytemuck::Pod;
use hipprim_config::algorithms::map::permute::PICK_WINNERS;
use hipprim_config::arch::Arch;

use super::permute::gathering;
use crate::error::Result;
use crate::plan::launch::NO_FAULTS;
use crate::plan::layout::Layout;
use crate::plan::operands::Words;
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::runtime::call::Call;
use crate::runtime::operand::equal_lengths;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_permute_params;
use crate::types::binding::Binding;
use crate::types::index::{Index, IndexType, NO_INDICES, indices_of};

/// `output[indices[i]] = source[i]`, the inverse of [`gather`](crate::gather). [`Scatter`] has the
/// options.
///
/// `indices` and `source` must have equal lengths. Where several indices name one place, it gets one
/// of their items, whole. An index that is out of range makes the stream's next wait return
/// [`Error::IndexOutOfRange`](crate::Error::IndexOutOfRange).
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (source, mut output) = (stream.upload(&[5, 6])?, stream.zeros(3)?);
/// hipprim::scatter(&stream, &source, &stream.upload(&[2, 0])?, &mut output)?;
/// assert_eq!(output.to_vec()?, [6, 0, 5]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn scatter<T: Pod, I: Index>(
    stream: &Stream,
    source: &DeviceSlice<T>,
    indices: &DeviceSlice<I>,
    output: &mut DeviceSlice<T>,
) -> Result<()> {
    Scatter::new().scatter(stream, source, indices, output)
}

/// A [`scatter`], with its scratch and length, and what its indices may be.
///
/// An item that is one aligned word of up to 8 bytes takes one launch and no scratch. For others, a
/// first launch picks one item for each place, in scratch that grows with the output.
///
/// ```
/// use hipprim::{Device, Scatter};
///
/// let stream = Device::preferred()?.stream()?;
/// let (source, indices) = (stream.upload(&[5, 6, 7])?, stream.upload(&[-1, 0, 1])?);
/// let (count, mut output) = (stream.upload(&[2u32])?, stream.zeros(2)?);
/// let mut scatter = Scatter::new().skip_out_of_range().len_from(&count);
/// scatter.scatter(&stream, &source, &indices, &mut output)?;
/// assert_eq!(output.to_vec()?, [6, 0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Scatter<'s, L = ()> {
    skips: bool,
    is_distinct: bool,
    options: Options<'s, (), L>,
}

shared_options!(Scatter { skips, is_distinct });

impl<L> Scatter<'_, L> {
    /// Leaves out each item whose index is negative or past the end.
    pub fn skip_out_of_range(self) -> Self {
        Self { skips: true, ..self }
    }

    /// Promises that no index repeats, so that any item takes one launch and no scratch. If one does
    /// repeat, its place may get parts of several items.
    pub fn distinct(self) -> Self {
        Self { is_distinct: true, ..self }
    }

    /// As [`scatter`].
    pub fn scatter<T: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        source: &DeviceSlice<T>,
        indices: &DeviceSlice<I>,
        output: &mut DeviceSlice<T>,
    ) -> Result<()> {
        let operands =
            [("indices", indices.span()), ("source", source.span()), ("output", output.span())];
        let len = equal_lengths(&operands[..2])?;
        let length = self.options.length(len);
        let inverse =
            gathering(output.span().into(), indices_of(indices), length, source.address())?;
        let params = |call: &Call, winners| hipprim_permute_params {
            source: source.address(),
            output: output.address(),
            winners,
            scatter: 1,
            faults: if self.skips { NO_FAULTS } else { call.faults_of("indices") },
            ..inverse
        };

        let words = Words::of(size_of::<T>(), &[source.address(), output.address()]);
        if !self.may_mix(words) {
            // SAFETY: the arrays are borrowed, and `source` is as long as `indices`.
            return self.options.call(stream, "scatter", &operands, |call| unsafe {
                call.permute(&params(call, NO_INDICES))
            });
        }
        let (layout, winners) = lay_out(len, output.len())?;
        // SAFETY: as above, and the scratch has a winner for each place in the output.
        self.options.run(stream, "scatter", &operands, &layout, |call, scratch| unsafe {
            let params = params(call, IndexType::holding(len).at(scratch.bytes_at(winners)));
            call.launch_each(&Binding::none(), PICK_WINNERS, len, &params)?;
            call.permute(&params)
        })
    }

    /// The scratch for `len` indices into an output of `output_len` items. No device is needed.
    pub fn layout<T: Pod>(&self, len: usize, output_len: usize, _arch: &Arch) -> Result<Layout> {
        let least_aligned = std::ptr::without_provenance_mut(align_of::<T>());
        let may_mix = self.may_mix(Words::of(size_of::<T>(), &[least_aligned]));
        Ok(lay_out(len, if may_mix { output_len } else { 0 })?.0)
    }

    /// Whether two items could each leave a part of itself in one place.
    fn may_mix(&self, words: Words) -> bool {
        const WIDEST_WHOLE_STORE: usize = 8;
        let bytes = words.words_per_item * words.word_bytes as usize;
        !self.is_distinct && (words.words_per_item > 1 || bytes > WIDEST_WHOLE_STORE)
    }
}

fn lay_out(len: usize, places: usize) -> Result<(Layout, Slot)> {
    LayoutBuilder::build(places, |parts| {
        Ok(parts.array("winners", places, IndexType::holding(len).bytes))
    })
}
