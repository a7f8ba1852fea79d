//! Maps over items, pairs of items and indices.

use std::ffi::c_void;

use bytemuck::Pod;
use hipprim_config::algorithms::map::transform as shapes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::operands::check_len;
use crate::plan::options::Options;
use crate::runtime::buffer::Buffer;
use crate::runtime::call::Call;
use crate::runtime::operand::{Operand, equal_lengths};
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_transform_params;
use crate::types::argument::Arguments;
use crate::types::binding::Binding;
use crate::types::functor::{ColumnMap, Map, ZipMap};
use crate::types::index::{Index, IndexType};
use crate::types::input::Mapped;
use crate::types::length::Length;
use crate::types::source::{Kind, Source};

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

impl<A: Arguments, M: ColumnMap<A::Parameters, IS_PREDICATE>, const IS_PREDICATE: bool>
    Mapped<A, M, IS_PREDICATE>
{
    /// Computes all the items into a new buffer. It does not wait. [`Transform::store`] fills a buffer of yours.
    pub fn collect(&self, stream: &Stream) -> Result<Buffer<M::Output>> {
        let mut output = stream.buffer(self.unpaired()?.len)?;
        Transform::new().store(stream, self, &mut output).map(|()| output)
    }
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
        self.over_arrays(
            stream,
            "transform",
            map.binding(),
            &[("output", output.span()), ("items", items.span())],
        )
    }

    /// A [`transform`] whose results replace the items.
    pub fn map_in_place<T: Pod>(
        &mut self,
        stream: &Stream,
        items: &mut DeviceSlice<T>,
        map: impl Map<T, Output = T>,
    ) -> Result<()> {
        self.over_arrays(stream, "transform", map.binding(), &[("items", items.span()); 2])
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
        let operands = [("output", output.span()), ("a", a.span()), ("b", b.span())];
        self.over_arrays(stream, "zip_transform", map.binding(), &operands)
    }

    /// As [`tabulate`].
    pub fn tabulate<I: Index, M: Map<I>>(
        &mut self,
        stream: &Stream,
        output: &mut DeviceSlice<M::Output>,
        map: M,
    ) -> Result<()> {
        let positions = Kind::Positions { len: output.len(), index: IndexType::of::<I>() };
        self.run(
            stream,
            "tabulate",
            &Source::new(vec![positions], Some(map.binding()))?,
            output.span(),
        )
    }

    /// As [`Mapped::collect`], into `output`.
    pub fn store<
        A: Arguments,
        M: ColumnMap<A::Parameters, IS_PREDICATE>,
        const IS_PREDICATE: bool,
    >(
        &mut self,
        stream: &Stream,
        items: &Mapped<A, M, IS_PREDICATE>,
        output: &mut DeviceSlice<M::Output>,
    ) -> Result<()> {
        self.run(stream, "collect", &items.unpaired()?, output.span())
    }

    /// `operands` are the output, and then the inputs.
    fn over_arrays(
        &self,
        stream: &Stream,
        name: &'static str,
        map: Binding,
        operands: &[Operand],
    ) -> Result<()> {
        equal_lengths(operands)?;
        let columns = operands[1..].iter().map(|(_, span)| Kind::Array(span)).collect();
        self.run(stream, name, &Source::new(columns, Some(map))?, operands[0].1)
    }

    /// The public caller holds `output` mutably.
    fn run(
        &self,
        stream: &Stream,
        name: &'static str,
        items: &Source,
        output: &Span,
    ) -> Result<()> {
        check_len(&("output", output), "items", items.len)?;
        let (operands, length) =
            (items.operands("items", &[("output", output)])?, self.options.length(items.len));
        // SAFETY: the output has the map's type and length.
        self.options.call(stream, name, &operands, |call| unsafe {
            launch_transform(call, items, output.address, output.item_bytes, length)
        })
    }
}

/// Stores the items of a map. For an array it does nothing.
///
/// # Safety
///
/// The output must have the map's type and `length`, and be one of its columns or apart from all.
pub(crate) unsafe fn launch_transform(
    call: &Call,
    items: &Source,
    output: *mut c_void,
    item_bytes: usize,
    length: Length,
) -> Result<()> {
    let Some(map) = items.own_binding() else { return Ok(()) };
    let sizes = shapes::sizes(items.column_bytes.iter().copied().chain([item_bytes]));
    let config = Configs::new(&map, call.device().arch(), sizes).default_for(length.most());
    let params = hipprim_transform_params { output, length: length.0 };
    // SAFETY: passed on to the caller.
    unsafe { call.launch_tiles(&map, shapes::transform(&config, sizes), length.most(), &params) }
}
