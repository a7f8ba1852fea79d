//! The stable sort that always merges, and takes any comparator.

use bytemuck::Pod;
use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;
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

/// Sorts `keys` in place, ascending and stably. [`MergeSort`] has the other forms.
pub fn merge_sort<K: SortKey>(stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()> {
    MergeSort::new().keys(stream, keys)
}

/// Sorts `keys` in place, ascending and stably, and moves `values` with them.
pub fn merge_sort_pairs<K: SortKey, V: Pod>(
    stream: &Stream,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    MergeSort::new().pairs(stream, keys, values)
}

/// A stable merge sort, with its order, config, scratch and length.
///
/// ```
/// use hipprim::{Device, MergeSort};
///
/// let stream = Device::preferred()?.stream()?;
/// let keys = stream.upload(&[2.0f32, f32::NAN, 7.0, 2.0])?;
/// let mut indices = stream.buffer::<u32>(keys.len())?;
///
/// let sort = MergeSort::new().descending();
/// let layout = sort.argsort_layout::<f32, u32>(keys.len(), stream.device().arch())?;
/// let mut scratch = stream.buffer::<u8>(layout.size())?;
/// sort.scratch(&mut scratch).argsort(&stream, &keys, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [2, 0, 3, 1]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct MergeSort<'s, C = Order, L = ()> {
    order: C,
    options: Options<'s, MergeSortConfig, L>,
}

shared_options!(MergeSort { order: C });
order_options!(MergeSort<_, L>);

impl<C, L> MergeSort<'_, C, L> {
    /// Uses `config` at every length. Start from [`default_config`](Self::default_config) or
    /// [`built_configs`](Self::built_configs).
    pub fn config(mut self, config: MergeSortConfig) -> Self {
        self.options.config = Some(config);
        self
    }

    /// Sorts `keys` in place.
    pub fn keys<K: Pod>(&mut self, stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::keys(keys.address(), keys.address());
        self.run(stream, Payload::Values(0), &[("keys", keys.span())], arrays)
    }

    /// Sorts `keys` into `keys_out`.
    pub fn keys_into<K: Pod>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        keys_out: &mut DeviceSlice<K>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::keys(keys.address(), keys_out.address());
        let operands = [("keys", keys.span()), ("keys_out", keys_out.span())];
        self.run(stream, Payload::Values(0), &operands, arrays)
    }

    /// Sorts `keys` in place, and moves `values`, which may be of any size, with them.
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
        self.run(stream, Payload::Values(size_of::<V>()), &operands, arrays)
    }

    /// Sorts `keys` into `keys_out`, and puts `values` into `values_out` in the same order.
    pub fn pairs_into<K: Pod, V: Pod>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        values: &DeviceSlice<V>,
        keys_out: &mut DeviceSlice<K>,
        values_out: &mut DeviceSlice<V>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::keys(keys.address(), keys_out.address())
            .values(values.address(), values_out.address());
        let operands = [
            ("keys", keys.span()),
            ("keys_out", keys_out.span()),
            ("values", values.span()),
            ("values_out", values_out.span()),
        ];
        self.run(stream, Payload::Values(size_of::<V>()), &operands, arrays)
    }

    /// Writes the indices that would sort `keys`, for [`gather`](crate::gather).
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
        self.run(stream, Payload::Indices(IndexType::of::<I>()), &operands, arrays)
    }

    /// The scratch for [`keys`](Self::keys) and [`keys_into`](Self::keys_into). No device is needed.
    pub fn keys_layout<K: Pod>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        self.pairs_layout::<K, ()>(len, arch)
    }

    /// The scratch for [`pairs`](Self::pairs) and [`pairs_into`](Self::pairs_into).
    pub fn pairs_layout<K: Pod, V: Pod>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        self.request(Payload::Values(size_of::<V>()), len).layout(arch)
    }

    /// The scratch for [`argsort`](Self::argsort).
    pub fn argsort_layout<K: Pod, I: Index>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        self.request(Payload::Indices(IndexType::of::<I>()), len).layout(arch)
    }

    /// The config that the tuning table gives. `V` is `()` for keys alone, and the index type for
    /// an argsort.
    pub fn default_config<K: Pod, V: Pod>(&self, len: usize, arch: &Arch) -> MergeSortConfig
    where
        C: Comparator<K>,
    {
        self.request(Payload::Values(size_of::<V>()), len).merge_configs(arch).default_for(len)
    }

    /// Every config that the tuning table has for these types, at any length or on request.
    pub fn built_configs<K: Pod, V: Pod>(&self, arch: &Arch) -> Vec<MergeSortConfig>
    where
        C: Comparator<K>,
    {
        self.request(Payload::Values(size_of::<V>()), 0).merge_configs(arch).built()
    }

    fn request<K: Pod>(&self, payload: Payload, len: usize) -> SortRequest<'_>
    where
        C: Comparator<K>,
    {
        let method = Method::Merge(self.options.config);
        SortRequest { order: self.order.binding(), key_bytes: size_of::<K>(), payload, len, method }
    }

    fn run<K: Pod>(
        &mut self,
        stream: &Stream,
        payload: Payload,
        operands: &[Operand],
        arrays: Arrays,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let request = self.request(payload, equal_lengths(operands)?);
        // SAFETY: the operands have the request's types and length, and the public caller holds each
        // output mutably.
        unsafe { request.run(&self.options, stream, "merge_sort", operands, arrays) }
    }
}
