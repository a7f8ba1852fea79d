//! Reductions and counts of rows by the bin that each names.

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use super::binning::{Binning, count_rows};
use crate::error::{Error, Result};
use crate::plan::launch::NO_FAULTS;
use crate::plan::layout::Layout;
use crate::plan::operands::check_len;
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::call::Call;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::{hipprim_bin_indices, hipprim_indices};
use crate::types::functor::{Operator, output_bytes};
use crate::types::index::{BinIndex, Index, IndexType};
use crate::types::input::{Input, source_for};

/// Writes to each bin the fold of `init` and the values whose index names it. The indices need not be
/// sorted. [`ByIndex`] has the options.
///
/// Your own operator meets the values in their order. Floats have the same bits on every run with the same
/// device. An index that is out of range makes the stream's next wait return [`Error::IndexOutOfRange`].
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (shops, prices) = (stream.upload(&[2u8, 0, 2])?, stream.upload(&[1.5, 4.0, 2.0])?);
/// let mut by_shop = stream.buffer(3)?;
/// hipprim::reduce_by_index(&stream, &shops, &prices, &mut by_shop, 0.0f64, hipprim::op::Sum)?;
/// assert_eq!(by_shop.to_vec()?, [4.0, 0.0, 3.5]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn reduce_by_index<B: BinIndex, V: Pod, O: Operator<V>>(
    stream: &Stream,
    indices: &DeviceSlice<B>,
    values: &(impl Input<O, Item = V> + ?Sized),
    bins: &mut DeviceSlice<O::Output>,
    init: O::Output,
    op: O,
) -> Result<()> {
    ByIndex::new().reduce(stream, indices, values, bins, init, op)
}

/// Writes to each bin how many indices name it. An index that is out of range is an error, as in
/// [`reduce_by_index`].
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (bytes, mut counts) = (stream.upload(b"banana")?, stream.buffer::<u32>(256)?);
/// hipprim::histogram(&stream, &bytes, &mut counts)?;
/// assert_eq!(counts.to_vec()?[usize::from(b'a')], 3);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn histogram<B: BinIndex, I: Index>(
    stream: &Stream,
    indices: &DeviceSlice<B>,
    counts: &mut DeviceSlice<I>,
) -> Result<()> {
    ByIndex::new().histogram(stream, indices, counts)
}

/// A reduction by index or a histogram, with its scratch and length. It takes fewer than 2^32 bins.
///
/// ```
/// use hipprim::{ByIndex, Device};
///
/// let stream = Device::preferred()?.stream()?;
/// let (labels, mut counts) = (stream.upload(&[1, -1, 1, 0])?, stream.buffer::<u32>(2)?);
/// ByIndex::new().skip_out_of_range().histogram(&stream, &labels, &mut counts)?;
/// assert_eq!(counts.to_vec()?, [1, 2]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct ByIndex<'s, L = ()> {
    skips: bool,
    options: Options<'s, (), L>,
}

shared_options!(ByIndex { skips });

impl<L> ByIndex<'_, L> {
    /// Leaves out the rows whose index is negative or past the last bin, with no error. A map is still
    /// computed for them.
    pub fn skip_out_of_range(self) -> Self {
        Self { skips: true, ..self }
    }

    /// As [`reduce_by_index`].
    pub fn reduce<B: BinIndex, V: Pod, O: Operator<V>>(
        &mut self,
        stream: &Stream,
        indices: &DeviceSlice<B>,
        values: &(impl Input<O, Item = V> + ?Sized),
        bins: &mut DeviceSlice<O::Output>,
        init: O::Output,
        op: O,
    ) -> Result<()> {
        let values = source_for(values, &op)?;
        check_len(&("indices", indices.span()), "values", values.len)?;
        let mut operands = values.operands("values", &[("bins", bins.span())])?;
        operands.push(("indices", indices.span()));
        let (sizes, count) = ([size_of::<V>(), output_bytes(&op)], bin_count(bins.len())?);
        let (layout, binning) = LayoutBuilder::build(values.len, |parts| {
            Binning::new(
                parts,
                values.read_by(op.binding()),
                sizes,
                [values.len, bins.len()],
                stream.device().arch(),
            )
        })?;
        // SAFETY: the values, the bins and `init` have the operator's types and the plan's lengths.
        self.options.run(stream, "reduce_by_index", &operands, &layout, |call, scratch| unsafe {
            binning.run(
                call,
                scratch,
                self.rows(call, indices, count),
                &values,
                bins.address(),
                bytemuck::bytes_of(&init),
            )
        })
    }

    /// As [`histogram`]. It needs no scratch.
    pub fn histogram<B: BinIndex, I: Index>(
        &mut self,
        stream: &Stream,
        indices: &DeviceSlice<B>,
        counts: &mut DeviceSlice<I>,
    ) -> Result<()> {
        IndexType::of::<I>().check_holds(indices.len())?;
        let (operands, bins) =
            ([("indices", indices.span()), ("counts", counts.span())], bin_count(counts.len())?);
        // SAFETY: there is a count for each bin, and the counts are borrowed mutably.
        self.options.call(stream, "histogram", &operands, |call| unsafe {
            count_rows(call, self.rows(call, indices, bins), counts.address(), size_of::<I>())
        })
    }

    /// The scratch for a reduction of `len` values into exactly so many `bins`. No device is needed.
    pub fn layout<V: Pod>(
        &self,
        op: impl Operator<V>,
        len: usize,
        bins: usize,
        arch: &Arch,
    ) -> Result<Layout> {
        bin_count(bins)?;
        let sizes = [size_of::<V>(), output_bytes(&op)];
        Ok(LayoutBuilder::build(len, |parts| {
            Binning::new(parts, op.binding(), sizes, [len, bins], arch)
        })?
        .0)
    }

    fn rows<B: BinIndex>(
        &self,
        call: &Call,
        indices: &DeviceSlice<B>,
        bins: u32,
    ) -> hipprim_bin_indices {
        hipprim_bin_indices {
            indices: hipprim_indices {
                items: indices.address(),
                bytes: size_of::<B>() as u32,
                is_signed: B::IS_SIGNED.into(),
            },
            length: self.options.length(indices.len()).0,
            bins,
            faults: if self.skips { NO_FAULTS } else { call.faults_of("indices") },
        }
    }
}

fn bin_count(bins: usize) -> Result<u32> {
    u32::try_from(bins).map_err(|_| Error::TooManyBins { bins })
}
