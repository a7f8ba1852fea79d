//! The stable sort that picks its own method.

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
use crate::types::sort_key::SortKey;

/// Sorts `keys` in place, ascending and stably, by whichever method is fastest for their type, length
/// and values. Numbers get the bits that [`merge_sort`](crate::merge_sort) gives. [`Sort`] has the options.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let mut keys = stream.upload(&[*b"pear", *b"kiwi", *b"lime"])?;
/// hipprim::sort(&stream, &mut keys)?;
/// assert_eq!(keys.to_vec()?, [*b"kiwi", *b"lime", *b"pear"]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn sort<K: SortKey>(stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()> {
    Sort::new().keys(stream, keys)
}

/// A [`sort`] that moves `values`, which may be of any size, with the keys.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (mut keys, mut values) = (stream.upload(&[3, -1, 3])?, stream.upload(b"abc")?);
/// hipprim::sort_pairs(&stream, &mut keys, &mut values)?;
/// assert_eq!(values.to_vec()?, b"bac");
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn sort_pairs<K: SortKey, V: Pod>(
    stream: &Stream,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    Sort::new().pairs(stream, keys, values)
}

/// Writes the indices that would [`sort`] `keys`, for [`gather`](crate::gather).
pub fn argsort<K: SortKey, I: Index>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    Sort::new().argsort(stream, keys, indices)
}

/// A [`sort`](crate::sort), with its order, scratch and length. With a comparator of your own, it
/// always merges.
///
/// ```
/// use hipprim::{Device, Sort};
///
/// let stream = Device::preferred()?.stream()?;
/// let mut keys = stream.upload(&[2.0f32, 7.0, 5.0])?;
/// let layout = Sort::new().layout::<f32, ()>(keys.len(), stream.device().arch())?;
/// Sort::new().descending().scratch(&mut stream.buffer(layout.size())?).keys(&stream, &mut keys)?;
/// assert_eq!(keys.to_vec()?, [7.0, 5.0, 2.0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Sort<'s, L = (), C = Order> {
    order: C,
    /// Its config is the length from which it counts.
    options: Options<'s, usize, L>,
}

shared_options!(Sort and { order: C });
order_options!(Sort<L, _>);

impl<L, C> Sort<'_, L, C> {
    /// For tests and benchmarks: counts numbers from this length on, whether or not that pays.
    #[doc(hidden)]
    pub fn counting_from(mut self, len: usize) -> Self {
        self.options.config = Some(len);
        self
    }

    /// As [`sort`](crate::sort).
    pub fn keys<K: Pod>(&mut self, stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::keys(keys.address(), keys.address());
        self.run::<K>(stream, Payload::Values(0), &[("keys", keys.span())], arrays)
    }

    /// As [`sort_pairs`](crate::sort_pairs).
    pub fn pairs<K: Pod, V: Pod>(
        &mut self,
        stream: &Stream,
        keys: &mut DeviceSlice<K>,
        values: &mut DeviceSlice<V>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::in_place(keys.address(), values.address());
        let operands = [("keys", keys.span()), ("values", values.span())];
        self.run::<K>(stream, Payload::Values(size_of::<V>()), &operands, arrays)
    }

    /// As [`argsort`](crate::argsort).
    pub fn argsort<K: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        indices: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::ranking(keys.address(), indices.address());
        let operands = [("keys", keys.span()), ("indices", indices.span())];
        self.run::<K>(stream, Payload::Indices(IndexType::of::<I>()), &operands, arrays)
    }

    /// The scratch for [`pairs`](Self::pairs), or with `()` as `V` for [`keys`](Self::keys). No device
    /// is needed.
    pub fn layout<K: Pod, V: Pod>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        self.request::<K>(Payload::Values(size_of::<V>()), len).layout(arch)
    }

    /// The scratch for [`argsort`](Self::argsort).
    pub fn argsort_layout<K: Pod, I: Index>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        self.request::<K>(Payload::Indices(IndexType::of::<I>()), len).layout(arch)
    }

    fn request<K: Pod>(&self, payload: Payload, len: usize) -> SortRequest<'_>
    where
        C: Comparator<K>,
    {
        let method = Method::Fastest(self.options.config);
        SortRequest { order: self.order.binding(), key_bytes: size_of::<K>(), payload, len, method }
    }

    fn run<K: Pod>(
        &self,
        stream: &Stream,
        payload: Payload,
        operands: &[Operand],
        arrays: Arrays,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let request = self.request::<K>(payload, equal_lengths(operands)?);
        // SAFETY: the operands have the request's types and length, and the public caller holds each
        // output mutably.
        unsafe { request.run(&self.options, stream, "sort", operands, arrays) }
    }
}
