//! Stable sorts within segments.

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use super::job::Arrays;
use super::plan::{Method, Payload, SortRequest};
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, order_options, shared_options};
use crate::runtime::operand::{Operand, equal_lengths};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::functor::Comparator;
use crate::types::index::{Index, IndexType};
use crate::types::order::Order;
use crate::types::segments::Segments;
use crate::types::sort_key::SortKey;

/// Sorts each segment in place, ascending and stably. [`SegmentedSort`] has the other orders.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let mut keys = stream.upload(&[9, 4, 7, 3, 1])?;
/// hipprim::segmented_sort(&stream, hipprim::Segments::of_len(3), &mut keys)?;
/// assert_eq!(keys.to_vec()?, [4, 7, 9, 1, 3]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_sort<K: SortKey>(
    stream: &Stream,
    segments: Segments,
    keys: &mut DeviceSlice<K>,
) -> Result<()> {
    SegmentedSort::new().keys(stream, segments, keys)
}

/// A [`segmented_sort`] that moves `values`, which may be of any size, with the keys.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (mut keys, mut values) = (stream.upload(&[9, 4, 7, 3])?, stream.upload(b"abcd")?);
/// hipprim::segmented_sort_pairs(&stream, hipprim::Segments::of_len(2), &mut keys, &mut values)?;
/// assert_eq!(values.to_vec()?, b"badc");
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_sort_pairs<K: SortKey, V: Pod>(
    stream: &Stream,
    segments: Segments,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    SegmentedSort::new().pairs(stream, segments, keys, values)
}

/// Writes the indices that would sort each segment, counted from that segment's start.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (keys, mut indices) = (stream.upload(&[9, 4, 7, 3, 1])?, stream.buffer::<u32>(5)?);
/// hipprim::segmented_argsort(&stream, hipprim::Segments::of_len(3), &keys, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [1, 2, 0, 1, 0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_argsort<K: SortKey, I: Index>(
    stream: &Stream,
    segments: Segments,
    keys: &DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    SegmentedSort::new().argsort(stream, segments, keys, indices)
}

/// A stable sort within [`Segments`], with its order, scratch and length. Each segment gets the bits
/// that [`MergeSort`](crate::MergeSort) would give it.
#[derive(Debug, Default)]
#[must_use]
pub struct SegmentedSort<'s, C = Order, L = ()> {
    order: C,
    options: Options<'s, (), L>,
}

shared_options!(SegmentedSort { order: C });
order_options!(SegmentedSort<_, L>);

impl<C, L> SegmentedSort<'_, C, L> {
    /// As [`segmented_sort`](crate::segmented_sort).
    pub fn keys<K: Pod>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        keys: &mut DeviceSlice<K>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::keys(keys.address(), keys.address());
        self.run(stream, segments, Payload::Values(0), vec![("keys", keys.span())], arrays)
    }

    /// As [`segmented_sort_pairs`](crate::segmented_sort_pairs).
    pub fn pairs<K: Pod, V: Pod>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        keys: &mut DeviceSlice<K>,
        values: &mut DeviceSlice<V>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::in_place(keys.address(), values.address());
        let operands = vec![("keys", keys.span()), ("values", values.span())];
        self.run(stream, segments, Payload::Values(size_of::<V>()), operands, arrays)
    }

    /// As [`segmented_argsort`](crate::segmented_argsort).
    pub fn argsort<K: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        keys: &DeviceSlice<K>,
        indices: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::ranking(keys.address(), indices.address());
        let operands = vec![("keys", keys.span()), ("indices", indices.span())];
        self.run(stream, segments, Payload::Indices(IndexType::of::<I>()), operands, arrays)
    }

    /// The scratch for [`pairs`](Self::pairs) in any segments, or with `()` as `V` for
    /// [`keys`](Self::keys). No device is needed.
    pub fn layout<K: Pod, V: Pod>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        self.request(Segments::ONE, Payload::Values(size_of::<V>()), len)?.layout(arch)
    }

    /// The scratch for [`argsort`](Self::argsort).
    pub fn argsort_layout<K: Pod, I: Index>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        self.request(Segments::ONE, Payload::Indices(IndexType::of::<I>()), len)?.layout(arch)
    }

    fn request<K: Pod>(
        &self,
        segments: Segments,
        payload: Payload,
        len: usize,
    ) -> Result<SortRequest<'_>>
    where
        C: Comparator<K>,
    {
        let method = Method::Within(segments.describe(len)?);
        Ok(SortRequest {
            order: self.order.binding(),
            key_bytes: size_of::<K>(),
            payload,
            len,
            method,
        })
    }

    fn run<'a, K: Pod>(
        &self,
        stream: &Stream,
        segments: Segments<'a>,
        payload: Payload,
        mut operands: Vec<Operand<'a>>,
        arrays: Arrays,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let len = equal_lengths(&operands)?;
        operands.extend(segments.operand());
        let request = self.request(segments, payload, len)?;
        let name = match payload {
            Payload::Values(0) => "segmented_sort",
            Payload::Values(_) => "segmented_sort_pairs",
            Payload::Indices(_) => "segmented_argsort",
        };
        // SAFETY: the operands have the request's types and length, and the public caller holds each
        // output mutably.
        unsafe { request.run(&self.options, stream, name, &operands, arrays) }
    }
}
