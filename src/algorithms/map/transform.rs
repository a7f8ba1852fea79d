//! Maps over items, pairs of items and indices.

use std::ptr;

use bytemuck::Pod;
use hipprim_config::algorithms::map::transform as shapes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::operands::Array;
use crate::plan::options::Options;
use crate::runtime::call::Call;
use crate::runtime::operand::{Operand, equal_lengths};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_transform_params;
use crate::types::binding::Binding;
use crate::types::functor::{Map, ZipMap};
use crate::types::index::{Index, IndexType};
use crate::types::length::Length;

/// `output[i] = map(items[i])`. [`Transform`] has the options, and [`functors`](crate::functors) shows
/// how to write a map.
///
/// ```
/// # use hipprim::{DeviceSlice, Map, Result, Stream};
/// fn levels(stream: &Stream, samples: &DeviceSlice<f32>, to_level: impl Map<f32, Output = u8>) -> Result<Vec<u8>> {
///     let mut levels = stream.buffer(samples.len())?;
///     hipprim::transform(stream, samples, &mut levels, to_level)?;
///     levels.to_vec()
/// }
/// ```
pub fn transform<T: Pod, M: Map<T>>(
    stream: &Stream,
    items: &DeviceSlice<T>,
    output: &mut DeviceSlice<M::Output>,
    map: M,
) -> Result<()> {
    Transform::new().map(stream, items, output, map)
}

/// `output[i] = map(a[i], b[i])`.
pub fn zip_transform<A: Pod, B: Pod, M: ZipMap<A, B>>(
    stream: &Stream,
    a: &DeviceSlice<A>,
    b: &DeviceSlice<B>,
    output: &mut DeviceSlice<M::Output>,
    map: M,
) -> Result<()> {
    Transform::new().zip(stream, a, b, output, map)
}

/// `output[i] = map(i)`, for a map of any [`Index`] type that holds the length.
pub fn tabulate<I: Index, M: Map<I>>(
    stream: &Stream,
    output: &mut DeviceSlice<M::Output>,
    map: M,
) -> Result<()> {
    Transform::new().tabulate(stream, output, map)
}

/// A map, with its length. It needs no scratch, so it can always be captured in a graph.
#[derive(Debug, Default)]
#[must_use]
pub struct Transform<L = ()> {
    options: Options<'static, (), L>,
}

impl Transform {
    /// Makes the options for a map of all the items.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L> Transform<L> {
    /// Works on only the first `count` items, or on all if there are fewer. `count` is one item, which
    /// the GPU reads when the call runs, so nothing waits. The output beyond it is not written.
    pub fn len_from<I: Index>(self, count: &DeviceSlice<I>) -> Transform<&DeviceSlice<I>> {
        Transform { options: self.options.with_count(count) }
    }

    /// As [`transform`].
    pub fn map<T: Pod, M: Map<T>>(
        &mut self,
        stream: &Stream,
        items: &DeviceSlice<T>,
        output: &mut DeviceSlice<M::Output>,
        map: M,
    ) -> Result<()> {
        self.run(stream, map.binding(), &[("output", output.span()), ("items", items.span())], None)
    }

    /// A [`transform`] whose results replace the items.
    pub fn map_in_place<T: Pod>(
        &mut self,
        stream: &Stream,
        items: &mut DeviceSlice<T>,
        map: impl Map<T, Output = T>,
    ) -> Result<()> {
        self.run(stream, map.binding(), &[("items", items.span()); 2], None)
    }

    /// As [`zip_transform`].
    pub fn zip<A: Pod, B: Pod, M: ZipMap<A, B>>(
        &mut self,
        stream: &Stream,
        a: &DeviceSlice<A>,
        b: &DeviceSlice<B>,
        output: &mut DeviceSlice<M::Output>,
        map: M,
    ) -> Result<()> {
        self.run(
            stream,
            map.binding(),
            &[("output", output.span()), ("a", a.span()), ("b", b.span())],
            None,
        )
    }

    /// As [`tabulate`].
    pub fn tabulate<I: Index, M: Map<I>>(
        &mut self,
        stream: &Stream,
        output: &mut DeviceSlice<M::Output>,
        map: M,
    ) -> Result<()> {
        IndexType::of::<I>().check_holds(output.len())?;
        let indices =
            Array { address: ptr::null_mut(), len: output.len(), item_bytes: size_of::<I>() };
        self.run(stream, map.binding(), &[("output", output.span())], Some(indices))
    }

    /// `operands` are the output, which the public caller holds mutably, and then the inputs.
    fn run(
        &self,
        stream: &Stream,
        map: Binding,
        operands: &[Operand],
        indices: Option<Array>,
    ) -> Result<()> {
        let length = self.options.length(equal_lengths(operands)?);
        let arrays = Vec::from_iter(operands.iter().map(|&(_, span)| span.into()).chain(indices));
        let name = match operands.len() {
            1 => "tabulate",
            2 => "transform",
            _ => "zip_transform",
        };
        // SAFETY: the arrays have the map's types and one length.
        self.options.call(stream, name, operands, |call| unsafe {
            launch_transform(call, &map, &arrays, length)
        })
    }
}

/// `arrays` are the output, and then the inputs.
///
/// # Safety
///
/// They must have `map`'s types and `length`, the output being the first input or apart from all.
unsafe fn launch_transform(
    call: &Call,
    map: &Binding,
    arrays: &[Array],
    length: Length,
) -> Result<()> {
    let sizes = shapes::sizes(arrays.iter().map(|array| array.item_bytes));
    let config = Configs::new(map, call.device().arch(), sizes).default_for(length.most());
    let b = arrays.get(2).map_or(ptr::null_mut(), |b| b.address);
    let params = hipprim_transform_params {
        a: arrays[1].address,
        b,
        output: arrays[0].address,
        length: length.0,
    };
    // SAFETY: passed on to the caller.
    unsafe { call.launch_tiles(map, shapes::transform(&config, sizes), length.most(), &params) }
}
