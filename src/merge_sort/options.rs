//! The sort's options value.

use std::ptr;

use bytemuck::Pod;

use super::passes::Arrays;
use super::plan::{Payload, SortPlan};
use crate::kernels::target;
use crate::runtime::{Operand, equal_lengths};
use crate::scratch::call_with_scratch;
use crate::{Arch, Comparator, DeviceSlice, Index, Layout, MergeSortConfig, Order, Result, Stream};

/// A stable merge sort, with its order, config and scratch.
///
/// ```
/// use hipprim::{Device, MergeSort};
///
/// let stream = Device::preferred()?.stream()?;
/// let keys = stream.upload(&[2.0f32, f32::NAN, 7.0, 2.0])?;
/// let mut indices = stream.zeros::<u32>(keys.len())?;
///
/// let sort = MergeSort::new().descending();
/// let layout = sort.argsort_layout::<f32, u32>(keys.len(), stream.device().arch())?;
/// let mut scratch = stream.zeros::<u8>(layout.size())?;
/// sort.scratch(&mut scratch).argsort(&stream, &keys, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [2, 0, 3, 1]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct MergeSort<'s, C = Order> {
    order: C,
    config: Option<MergeSortConfig>,
    scratch: Option<&'s mut DeviceSlice<u8>>,
}

impl MergeSort<'_> {
    /// Ascending, with the default config and the stream's scratch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Greatest first. Equal keys still keep their input order.
    pub fn descending(self) -> Self {
        self.order(Order::Descending)
    }
}

impl<'s, C> MergeSort<'s, C> {
    /// Sorts by an [`Order`], or by your own [`Comparator`].
    pub fn order<D>(self, order: D) -> MergeSort<'s, D> {
        MergeSort { order, config: self.config, scratch: self.scratch }
    }

    /// Uses `config` at every length. Start from [`default_config`](Self::default_config) or
    /// [`built_configs`](Self::built_configs).
    pub fn config(self, config: MergeSortConfig) -> Self {
        Self { config: Some(config), ..self }
    }

    /// Uses your scratch, which may hold garbage, in place of the stream's. A call then neither
    /// allocates nor waits, so it can be captured in a graph.
    pub fn scratch(self, scratch: &mut DeviceSlice<u8>) -> MergeSort<'_, C> {
        MergeSort { order: self.order, config: self.config, scratch: Some(scratch) }
    }

    /// Sorts `keys` in place.
    pub fn keys<K: Pod>(&mut self, stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()>
    where
        C: Comparator<K>,
    {
        let arrays = Arrays::keys(keys.as_ptr(), keys.as_mut_ptr());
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
        let arrays = Arrays::keys(keys.as_ptr(), keys_out.as_mut_ptr());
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
        let arrays = Arrays::keys(keys.as_ptr(), keys.as_mut_ptr())
            .values(values.as_ptr(), values.as_mut_ptr());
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
        let arrays = Arrays::keys(keys.as_ptr(), keys_out.as_mut_ptr())
            .values(values.as_ptr(), values_out.as_mut_ptr());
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
        let arrays =
            Arrays::keys(keys.as_ptr(), ptr::null_mut()).values(ptr::null(), indices.as_mut_ptr());
        let operands = [("keys", keys.span()), ("indices", indices.span())];
        self.run(stream, Payload::Indices(size_of::<I>()), &operands, arrays)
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
        self.plan(Payload::Values(size_of::<V>()), len, arch).layout()
    }

    /// The scratch for [`argsort`](Self::argsort).
    pub fn argsort_layout<K: Pod, I: Index>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        self.plan(Payload::Indices(size_of::<I>()), len, arch).layout()
    }

    /// The config that the tuning table gives. `V` is `()` for keys alone, and the index type for
    /// an argsort.
    pub fn default_config<K: Pod, V: Pod>(&self, len: usize, arch: &Arch) -> MergeSortConfig
    where
        C: Comparator<K>,
    {
        self.plan(Payload::Values(size_of::<V>()), len, arch).default_config()
    }

    /// Every config that the tuning table has for these types, at any length or on request.
    pub fn built_configs<K: Pod, V: Pod>(&self, arch: &Arch) -> Vec<MergeSortConfig>
    where
        C: Comparator<K>,
    {
        self.plan(Payload::Values(size_of::<V>()), 0, arch).built_configs()
    }

    fn plan<'a, K: Pod>(&'a self, payload: Payload, len: usize, arch: &'a Arch) -> SortPlan<'a>
    where
        C: Comparator<K>,
    {
        SortPlan {
            order: self.order.binding(),
            key_bytes: size_of::<K>(),
            payload,
            len,
            arch: target(arch),
            chosen_config: self.config,
        }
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
        let plan = self.plan(payload, equal_lengths(operands)?, stream.device().arch());
        let (layout, passes) = (plan.layout()?, plan.passes()?);
        let own_scratch = self.scratch.as_deref().map(DeviceSlice::span);
        call_with_scratch(stream, operands, own_scratch, &layout, |call, scratch| {
            // SAFETY: the operands have the plan's types and length, and each output is borrowed
            // mutably, so it is either its own input or apart from all of them.
            unsafe { plan.run(call, &passes, arrays, scratch) }
        })
    }
}
