//! Binary search for many needles at once.

use bytemuck::Pod;
use hipprim_config::algorithms::search::bounds::SearchConfig;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use super::samples::Samples;
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::count::Count;
use crate::plan::derived_keys::ComparedKeys;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, order_options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::operand::equal_lengths;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_search_params;
use crate::types::binding::Binding;
use crate::types::functor::Comparator;
use crate::types::index::{Index, IndexType, NO_INDICES, indices_of};
use crate::types::order::Order;
use crate::types::sort_key::SortKey;

/// Writes, for each needle, how many of the ascending keys go before it. Needles may come in any order,
/// and are found sooner if they are sorted too. [`Search`] has the other forms.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (sorted, needles) = (stream.upload(&[10, 20, 20])?, stream.upload(&[20, 5, 99])?);
/// let mut indices = stream.buffer::<u32>(3)?;
/// hipprim::lower_bound(&stream, &sorted, &needles, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [1, 0, 3]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn lower_bound<K: SortKey, I: Index>(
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
/// let mut indices = stream.buffer::<u32>(3)?;
/// hipprim::upper_bound(&stream, &sorted, &needles, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [3, 0, 3]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn upper_bound<K: SortKey, I: Index>(
    stream: &Stream,
    sorted: &DeviceSlice<K>,
    needles: &DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    Search::new().upper_bound(stream, sorted, needles, indices)
}

/// Writes each needle's [`lower_bound`] to `starts` and its [`upper_bound`] to `ends`, from one search.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (sorted, needles) = (stream.upload(&[10, 20, 20])?, stream.upload(&[20, 5])?);
/// let (mut starts, mut ends) = (stream.buffer::<u32>(2)?, stream.buffer(2)?);
/// hipprim::equal_range(&stream, &sorted, &needles, &mut starts, &mut ends)?;
/// assert_eq!((starts.to_vec()?, ends.to_vec()?), (vec![1, 0], vec![3, 0]));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn equal_range<K: SortKey, I: Index>(
    stream: &Stream,
    sorted: &DeviceSlice<K>,
    needles: &DeviceSlice<K>,
    starts: &mut DeviceSlice<I>,
    ends: &mut DeviceSlice<I>,
) -> Result<()> {
    Search::new().equal_range(stream, sorted, needles, starts, ends)
}

/// Which bounds a search writes.
enum Bounds<'a, I> {
    Lower(&'a DeviceSlice<I>),
    Upper(&'a DeviceSlice<I>),
    Both([&'a DeviceSlice<I>; 2]),
}

/// A search of sorted keys, with its order, scratch and length. [`len_from`](Self::len_from) counts
/// the needles. As with Rust's `binary_search`, keys that are not sorted give indices that mean nothing.
/// None is above their length.
///
/// ```
/// use hipprim::{Device, Search};
///
/// let stream = Device::preferred()?.stream()?;
/// let (sorted, count) = (stream.upload(&[10, 20, 0, 0])?, stream.upload(&[2u32])?);
/// let (needles, mut indices) = (stream.upload(&[15, 99])?, stream.buffer::<u32>(2)?);
/// Search::new().keys_len_from(&count).lower_bound(&stream, &sorted, &needles, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [1, 2]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Search<'s, C = Order, L = (), M = ()> {
    order: C,
    keys_count: Count<M>,
    options: Options<'s, (), L>,
}

shared_options!(Search { order: C } and { keys_count: M });
order_options!(Search < _, L, M > { keys_count });

impl<'s, C, L, M> Search<'s, C, L, M> {
    /// Searches only the first `count` of the sorted keys, or all if there are fewer. `count` is one
    /// item, which the GPU reads when the call runs, so nothing waits.
    pub fn keys_len_from<I: Index>(
        self,
        count: &DeviceSlice<I>,
    ) -> Search<'s, C, L, &DeviceSlice<I>> {
        Search { order: self.order, keys_count: Count::of(count), options: self.options }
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
        self.run(
            stream,
            self.order.binding(),
            [sorted.span(), needles.span()],
            Bounds::Lower(indices),
        )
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
        self.run(
            stream,
            self.order.binding(),
            [sorted.span(), needles.span()],
            Bounds::Upper(indices),
        )
    }

    /// As [`equal_range`].
    pub fn equal_range<K: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        sorted: &DeviceSlice<K>,
        needles: &DeviceSlice<K>,
        starts: &mut DeviceSlice<I>,
        ends: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        self.run(
            stream,
            self.order.binding(),
            [sorted.span(), needles.span()],
            Bounds::Both([starts, ends]),
        )
    }

    /// The scratch for any form. No device is needed.
    pub fn layout<K: Pod>(
        &self,
        sorted_len: usize,
        needles_len: usize,
        arch: &Arch,
    ) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        Ok(lay_out(self.order.binding(), size_of::<K>(), [sorted_len, needles_len], arch)?.0)
    }

    fn run<I: Index>(
        &self,
        stream: &Stream,
        order: Binding,
        [sorted, needles]: [&Span; 2],
        bounds: Bounds<I>,
    ) -> Result<()> {
        let (name, indices, ends) = match bounds {
            Bounds::Lower(indices) => ("lower_bound", indices, None),
            Bounds::Upper(indices) => ("upper_bound", indices, None),
            Bounds::Both([starts, ends]) => ("equal_range", starts, Some(ends)),
        };
        let mut operands =
            vec![("needles", needles), (ends.map_or("indices", |_| "starts"), indices.span())];
        operands.extend(ends.map(|ends| ("ends", ends.span())));
        let len = equal_lengths(&operands)?;
        operands.extend([("sorted", sorted)].into_iter().chain(self.keys_count.operand("count")?));
        IndexType::of::<I>().check_holds(sorted.len)?;
        let arch = stream.device().arch();
        let (layout, (keys, samples)) = lay_out(order, sorted.item_bytes, [sorted.len, len], arch)?;
        let sizes = Sizes::of_key(keys.key_bytes);
        let shape =
            Configs::<SearchConfig>::new(&keys.order, arch, sizes).default_for(len).shape(sizes);
        let (keys_length, length) = (self.keys_count.length(sorted.len), self.options.length(len));
        // SAFETY: the scratch was laid out for these keys and needles, and the public caller holds the
        // indices mutably.
        self.options.run(stream, name, &operands, &layout, |call, scratch| unsafe {
            let order = keys.order_in(scratch);
            let sorted = keys.of(call, scratch, sorted.into(), 0, keys_length)?;
            let params = hipprim_search_params {
                sorted: samples.take(call, scratch, sorted, keys_length)?,
                needles: keys.of(call, scratch, needles.into(), sorted.len, length)?.address,
                length: length.0,
                output: indices_of(indices),
                flip: bytemuck::cast(order.flip),
                counts_ties: matches!(bounds, Bounds::Upper(_)).into(),
                ends: ends.map_or(NO_INDICES, indices_of),
            };
            call.launch_tiles(&order, shape, len, &params)
        })
    }
}

/// `lens` are those of the sorted keys and of the needles.
fn lay_out<'a>(
    order: Binding<'a>,
    key_bytes: usize,
    lens: [usize; 2],
    arch: &Arch,
) -> Result<(Layout, (ComparedKeys<'a>, Samples))> {
    LayoutBuilder::build(lens[0], |parts| {
        let keys = ComparedKeys::new(parts, order, key_bytes, lens[0].saturating_add(lens[1]));
        let samples = Samples::new(parts, &keys, lens, arch);
        Ok((keys, samples))
    })
}
