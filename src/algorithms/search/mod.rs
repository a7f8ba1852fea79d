//! Binary search for many needles at once.

mod samples;

use std::ptr;

use bytemuck::Pod;
use hipprim_config::algorithms::search as shapes;
use hipprim_config::arch::Arch;

use self::samples::Samples;
use crate::error::Result;
use crate::plan::kernels::target;
use crate::plan::layout::Layout;
use crate::plan::operands::equal_lengths;
use crate::plan::options::{Options, shared_options};
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_search_params;
use crate::types::functor::{Binding, Comparator};
use crate::types::index::{Index, IndexType, indices_of};
use crate::types::key::Key;
use crate::types::order::Order;

/// Writes, for each needle, how many of the ascending keys go before it. Needles may come in any order,
/// and are found sooner if they are sorted too. [`Search`] has the other forms.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (sorted, needles) = (stream.upload(&[10, 20, 20])?, stream.upload(&[20, 5, 99])?);
/// let mut indices = stream.zeros::<u32>(3)?;
/// hipprim::lower_bound(&stream, &sorted, &needles, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [1, 0, 3]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn lower_bound<K: Key, I: Index>(
    stream: &Stream,
    sorted: &DeviceSlice<K>,
    needles: &DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    Search::new().lower_bound(stream, sorted, needles, indices)
}

/// Writes, for each needle, how many of the ascending keys go before it or tie with it.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (sorted, needles) = (stream.upload(&[10, 20, 20])?, stream.upload(&[20, 5, 99])?);
/// let mut indices = stream.zeros::<u32>(3)?;
/// hipprim::upper_bound(&stream, &sorted, &needles, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [3, 0, 3]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn upper_bound<K: Key, I: Index>(
    stream: &Stream,
    sorted: &DeviceSlice<K>,
    needles: &DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    Search::new().upper_bound(stream, sorted, needles, indices)
}

/// A search of sorted keys, with its order, scratch and length. A count on the device is that of the
/// needles. Keys that are not sorted give unspecified indices, none above their length.
#[derive(Debug, Default)]
#[must_use]
pub struct Search<'s, C = Order, L = ()> {
    order: C,
    options: Options<'s, (), L>,
}

shared_options!(Search { order: C });

impl Search<'_> {
    /// Ascending, with the stream's scratch.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<'s, C, L> Search<'s, C, L> {
    /// The [`Order`], or your own [`Comparator`], that the keys are sorted by.
    pub fn order<F>(self, order: F) -> Search<'s, F, L> {
        Search { order, options: self.options }
    }

    /// As [`lower_bound`].
    pub fn lower_bound<K: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        sorted: &DeviceSlice<K>,
        needles: &DeviceSlice<K>,
        indices: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        self.run(stream, self.order.binding(), [sorted.span(), needles.span()], indices, false)
    }

    /// As [`upper_bound`].
    pub fn upper_bound<K: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        sorted: &DeviceSlice<K>,
        needles: &DeviceSlice<K>,
        indices: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        self.run(stream, self.order.binding(), [sorted.span(), needles.span()], indices, true)
    }

    /// The scratch for either. No device is needed.
    pub fn layout<K: Pod>(
        &self,
        sorted_len: usize,
        needles_len: usize,
        _arch: &Arch,
    ) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        Ok(Samples::lay_out(size_of::<K>(), sorted_len, needles_len)?.0)
    }

    fn run<I: Index>(
        &self,
        stream: &Stream,
        order: Binding,
        [sorted, needles]: [&Span; 2],
        indices: &DeviceSlice<I>,
        counts_ties: bool,
    ) -> Result<()> {
        let operands = [("needles", needles), ("indices", indices.span()), ("sorted", sorted)];
        let len = equal_lengths(&operands[..2])?;
        IndexType::of::<I>().check_holds(sorted.len)?;
        let name = if counts_ties { "upper_bound" } else { "lower_bound" };
        let arch = target(stream.device().arch());
        let shape = shapes::find_bounds(arch, sorted.item_bytes);
        let kernel = order.kernels.find(shape, arch)?;
        let (layout, samples) = Samples::lay_out(sorted.item_bytes, sorted.len, len)?;
        // SAFETY: the samples were laid out for these keys, there is a thread's share for each needle,
        // and the public caller holds the indices mutably.
        self.options.run(stream, name, &operands, &layout, |call, scratch| unsafe {
            let params = hipprim_search_params {
                sorted: samples.take(call, scratch, sorted)?,
                needles: needles.address,
                length: self.options.length(len).0,
                output: indices_of(indices),
                flip: bytemuck::cast(order.flip),
                counts_ties: counts_ties.into(),
            };
            let functors = [order.state_pointer(), ptr::null()];
            call.launch(kernel, len.div_ceil(shape.tile()), shape.threads(), &params, functors)
        })
    }
}
