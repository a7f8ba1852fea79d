//! The stable sort that picks its own method.

use std::ptr;

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use super::columns::structs::StructPlan;
use super::job::Arrays;
use super::plan::{Method, Payload, SortPlan, SortRequest};
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::operand::{Operand, equal_lengths};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::index::{Index, IndexType};
use crate::types::order::Order;
use crate::types::sort_key::{Fields, SortKey};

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

/// A [`sort`](crate::sort), with its direction, scratch and length. For an order of your own, use
/// [`MergeSort`](crate::MergeSort).
///
/// ```
/// use hipprim::{Device, Sort};
///
/// let stream = Device::preferred()?.stream()?;
/// let mut keys = stream.upload(&[2.0f32, 7.0, 5.0])?;
/// let layout = Sort::new().layout::<f32, ()>(keys.len(), stream.device().arch())?;
/// Sort::new().descending().scratch(&mut stream.zeros(layout.size())?).keys(&stream, &mut keys)?;
/// assert_eq!(keys.to_vec()?, [7.0, 5.0, 2.0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Sort<'s, L = ()> {
    order: Order,
    /// Its config is the length from which it counts.
    options: Options<'s, usize, L>,
}

shared_options!(Sort { order });

#[allow(clippy::large_enum_variant)] // There is one for each call, on the stack.
enum Plan<'a> {
    Number(SortPlan<'a>),
    Struct(StructPlan<'a>),
}

impl Sort<'_> {
    /// Ascending, with the stream's scratch.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L> Sort<'_, L> {
    /// Greatest first. Equal keys still keep their input order, and NaNs still come last.
    pub fn descending(self) -> Self {
        Self { order: Order::Descending, ..self }
    }

    /// For tests and benchmarks: counts numbers from this length on, whether or not that pays.
    #[doc(hidden)]
    pub fn counting_from(mut self, len: usize) -> Self {
        self.options.config = Some(len);
        self
    }

    /// As [`sort`](crate::sort).
    pub fn keys<K: SortKey>(&mut self, stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()> {
        let arrays = Arrays::keys(keys.address(), keys.address());
        self.run::<K>(stream, Payload::Values(0), &[("keys", keys.span())], arrays)
    }

    /// As [`sort_pairs`](crate::sort_pairs).
    pub fn pairs<K: SortKey, V: Pod>(
        &mut self,
        stream: &Stream,
        keys: &mut DeviceSlice<K>,
        values: &mut DeviceSlice<V>,
    ) -> Result<()> {
        let arrays =
            Arrays::keys(keys.address(), keys.address()).values(values.address(), values.address());
        let operands = [("keys", keys.span()), ("values", values.span())];
        self.run::<K>(stream, Payload::Values(size_of::<V>()), &operands, arrays)
    }

    /// As [`argsort`](crate::argsort).
    pub fn argsort<K: SortKey, I: Index>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        indices: &mut DeviceSlice<I>,
    ) -> Result<()> {
        let arrays =
            Arrays::keys(keys.address(), ptr::null_mut()).values(ptr::null(), indices.address());
        let operands = [("keys", keys.span()), ("indices", indices.span())];
        self.run::<K>(stream, Payload::Indices(IndexType::of::<I>()), &operands, arrays)
    }

    /// The scratch for [`pairs`](Self::pairs), or with `()` as `V` for [`keys`](Self::keys). No device
    /// is needed.
    pub fn layout<K: SortKey, V: Pod>(&self, len: usize, arch: &Arch) -> Result<Layout> {
        Ok(self.plan::<K>(Payload::Values(size_of::<V>()), len, arch)?.0)
    }

    /// The scratch for [`argsort`](Self::argsort).
    pub fn argsort_layout<K: SortKey, I: Index>(&self, len: usize, arch: &Arch) -> Result<Layout> {
        Ok(self.plan::<K>(Payload::Indices(IndexType::of::<I>()), len, arch)?.0)
    }

    fn plan<'a, K: SortKey>(
        &self,
        payload: Payload,
        len: usize,
        arch: &'a Arch,
    ) -> Result<(Layout, Plan<'a>)> {
        let (numbers, key_bytes) = (Fields::of::<K>(self.order), size_of::<K>());
        LayoutBuilder::build(len, |parts| match numbers[..] {
            [number] if number.bytes == key_bytes && align_of::<K>() >= key_bytes => {
                let method = Method::Fastest(self.options.config);
                SortRequest { order: number.order, key_bytes, payload, len, method }
                    .plan(parts, arch)
                    .map(Plan::Number)
            }
            _ => StructPlan::new(parts, &numbers, key_bytes, payload, len, arch).map(Plan::Struct),
        })
    }

    fn run<K: SortKey>(
        &self,
        stream: &Stream,
        payload: Payload,
        operands: &[Operand],
        arrays: Arrays,
    ) -> Result<()> {
        let len = equal_lengths(operands)?;
        let ((layout, plan), length) =
            (self.plan::<K>(payload, len, stream.device().arch())?, self.options.length(len));
        // SAFETY: the operands have the plan's types and length, and the public caller holds each
        // output mutably.
        self.options.run(stream, "sort", operands, &layout, |call, scratch| unsafe {
            match &plan {
                Plan::Number(plan) => plan.run(call, scratch, arrays, length),
                Plan::Struct(plan) => plan.run(call, scratch, arrays, length),
            }
        })
    }
}
