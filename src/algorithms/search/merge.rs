//! The merge of two sorted arrays.

use std::ptr;

use bytemuck::Pod;
use hipprim_config::algorithms::merge as shapes;
use hipprim_config::arch::Arch;
use hipprim_config::shape::Shape;

use crate::error::{Error, Result};
use crate::plan::count::Count;
use crate::plan::launch::map_blocks;
use crate::plan::layout::Layout;
use crate::plan::operands::{MAX_TILED_ITEM_BYTES, Words, check_item_size, check_len};
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::runtime::operand::{Operand, equal_lengths};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::{
    HIPPRIM_MAP_THREADS, hipprim_merge_split, hipprim_merge_two_params, hipprim_merged_array,
};
use crate::sys::kernels::target;
use crate::types::functor::{Binding, Comparator};
use crate::types::index::Index;
use crate::types::key::Key;
use crate::types::order::Order;

/// Writes the stable sort of `a` followed by `b`, given that each is ascending. [`Merge`] has the
/// other forms.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (a, b, mut merged) = (stream.upload(&[1, 4])?, stream.upload(&[2, 3, 5])?, stream.zeros(5)?);
/// hipprim::merge(&stream, &a, &b, &mut merged)?;
/// assert_eq!(merged.to_vec()?, [1, 2, 3, 4, 5]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn merge<K: Key>(
    stream: &Stream,
    a: &DeviceSlice<K>,
    b: &DeviceSlice<K>,
    output: &mut DeviceSlice<K>,
) -> Result<()> {
    Merge::new().keys(stream, a, b, output)
}

/// A [`merge`] that moves values with their keys. Of equal keys, `a`'s come first.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (a, a_values) = (stream.upload(&[1, 4])?, stream.upload(b"ab")?);
/// let (b, b_values) = (stream.upload(&[1])?, stream.upload(b"c")?);
/// let (mut keys, mut values) = (stream.zeros(3)?, stream.zeros(3)?);
/// hipprim::merge_pairs(&stream, &a, &a_values, &b, &b_values, &mut keys, &mut values)?;
/// assert_eq!(values.to_vec()?, b"acb");
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn merge_pairs<K: Key, V: Pod>(
    stream: &Stream,
    a_keys: &DeviceSlice<K>,
    a_values: &DeviceSlice<V>,
    b_keys: &DeviceSlice<K>,
    b_values: &DeviceSlice<V>,
    keys_out: &mut DeviceSlice<K>,
    values_out: &mut DeviceSlice<V>,
) -> Result<()> {
    Merge::new().pairs(stream, a_keys, a_values, b_keys, b_values, keys_out, values_out)
}

/// A merge of two sorted arrays, with its order, scratch and length. [`len_from`](Self::len_from) says
/// how many of the merged items are wanted. If the inputs are not sorted, the output is not either,
/// but it still has each of their items once.
///
/// ```
/// use hipprim::{Device, Merge};
///
/// let stream = Device::preferred()?.stream()?;
/// let (a, a_count) = (stream.upload(&[1, 4, 0])?, stream.upload(&[2u32])?);
/// let (b, mut merged) = (stream.upload(&[2, 3])?, stream.zeros(5)?);
/// Merge::new().a_len_from(&a_count).keys(&stream, &a, &b, &mut merged)?;
/// assert_eq!(merged.to_vec()?, [1, 2, 3, 4, 0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Merge<'s, C = Order, L = (), A = (), B = ()> {
    order: C,
    a_count: Count<A>,
    b_count: Count<B>,
    options: Options<'s, (), L>,
}

shared_options!(Merge { order: C } and { a_count: A, b_count: B });

impl Merge<'_> {
    /// Ascending, with the stream's scratch.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<'s, C, L, A, B> Merge<'s, C, L, A, B> {
    /// The [`Order`], or your own [`Comparator`], that the keys are sorted by.
    pub fn order<F>(self, order: F) -> Merge<'s, F, L, A, B> {
        let Self { a_count, b_count, options, .. } = self;
        Merge { order, a_count, b_count, options }
    }

    /// Merges only the first `count` items of `a`, or all if there are fewer. `count` is one item, which
    /// the GPU reads when the call runs, so nothing waits. The output is still as long as both whole
    /// inputs, and is not written beyond the merged items.
    pub fn a_len_from<I: Index>(
        self,
        count: &DeviceSlice<I>,
    ) -> Merge<'s, C, L, &DeviceSlice<I>, B> {
        let Self { order, b_count, options, .. } = self;
        Merge { order, a_count: Count::of(count), b_count, options }
    }

    /// As [`a_len_from`](Self::a_len_from), for `b`.
    pub fn b_len_from<I: Index>(
        self,
        count: &DeviceSlice<I>,
    ) -> Merge<'s, C, L, A, &DeviceSlice<I>> {
        let Self { order, a_count, options, .. } = self;
        Merge { order, a_count, b_count: Count::of(count), options }
    }

    /// As [`merge`].
    pub fn keys<K: Pod>(
        &mut self,
        stream: &Stream,
        a: &DeviceSlice<K>,
        b: &DeviceSlice<K>,
        output: &mut DeviceSlice<K>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        self.run(
            stream,
            self.order.binding(),
            &[("a", a.span()), ("b", b.span()), ("output", output.span())],
        )
    }

    /// As [`merge_pairs`].
    #[allow(clippy::too_many_arguments)]
    pub fn pairs<K: Pod, V: Pod>(
        &mut self,
        stream: &Stream,
        a_keys: &DeviceSlice<K>,
        a_values: &DeviceSlice<V>,
        b_keys: &DeviceSlice<K>,
        b_values: &DeviceSlice<V>,
        keys_out: &mut DeviceSlice<K>,
        values_out: &mut DeviceSlice<V>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let keys =
            [("a_keys", a_keys.span()), ("b_keys", b_keys.span()), ("keys_out", keys_out.span())];
        let values = [
            ("a_values", a_values.span()),
            ("b_values", b_values.span()),
            ("values_out", values_out.span()),
        ];
        keys.into_iter()
            .zip(values)
            .try_for_each(|pair| equal_lengths(&[pair.0, pair.1]).map(drop))?;
        check_item_size("a_values", size_of::<V>(), MAX_TILED_ITEM_BYTES)?;
        self.run(stream, self.order.binding(), &[keys, values].concat())
    }

    /// The scratch for either, with an output of `len` items. No device is needed.
    pub fn layout<K: Pod>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        Ok(lay_out(shapes::merge_two(target(arch), size_of::<K>()), len)?.0)
    }

    /// `operands` are both inputs and the output: of keys, and perhaps of as many values.
    fn run(&self, stream: &Stream, order: Binding, operands: &[Operand]) -> Result<()> {
        let (a, b, arch) = (operands[0].1, operands[1].1, stream.device().arch());
        let len = a.len + b.len;
        check_len(&operands[2], "a and b", len)?;
        let shape = shapes::merge_two(target(arch), a.item_bytes);
        let ((layout, splits), tile) = (lay_out(shape, len)?, tile_len(shape));
        // The kernels count tiles in 32 bits.
        let tiles = u32::try_from(len.div_ceil(tile)).map_err(|_| Error::SizeOverflow { len })?;
        let name = if operands.len() > 3 { "merge_pairs" } else { "merge" };
        let merge = shape.map(|shape| order.kernels.find(shape, arch)).transpose()?;
        let counts = [self.a_count.operand("count")?, self.b_count.operand("count")?];
        let with_counts =
            Vec::from_iter(operands.iter().copied().chain(counts.into_iter().flatten()));
        self.options.run(stream, name, &with_counts, &layout, |call, scratch| {
            let params = hipprim_merge_two_params {
                keys: merged_array(operands),
                values: merged_array(&operands[3..]),
                a_length: self.a_count.length(a.len).0,
                b_length: self.b_count.length(b.len).0,
                length: self.options.length(len).0,
                flip: bytemuck::cast(order.flip),
                splits: scratch.bytes_at(splits).cast(),
                tiles,
                tile_len: tile as u32,
            };
            let (tiles, functors) = (tiles as usize, [order.state_pointer(), ptr::null()]);
            // SAFETY: the outputs are borrowed mutably and as long as both inputs, and the layout has
            // a split for each tile and one more.
            unsafe {
                call.launch_map(
                    &order,
                    shapes::SPLIT_TWO,
                    tiles / HIPPRIM_MAP_THREADS as usize + 1,
                    &params,
                )?;
                match merge {
                    Some(merge) => {
                        call.launch(merge, tiles, merge.shape.threads(), &params, functors)
                    }
                    None => call.launch_plain(shapes::INTERLEAVE, map_blocks(len), &params),
                }
            }
        })
    }
}

/// Keys too large for a tile are placed one by one.
fn tile_len(shape: Option<Shape>) -> usize {
    shape.map_or(1, |shape| shape.tile())
}

fn lay_out(shape: Option<Shape>, len: usize) -> Result<(Layout, Slot)> {
    let mut parts = LayoutBuilder::new();
    let splits = parts.array(
        "splits",
        len.div_ceil(tile_len(shape)).saturating_add(1),
        size_of::<hipprim_merge_split>(),
    );
    Ok((parts.finish(len)?, splits))
}

/// From the first three operands, if there are any.
fn merged_array(operands: &[Operand]) -> hipprim_merged_array {
    let [a, b, output] = [0, 1, 2]
        .map(|place| operands.get(place).map_or(ptr::null_mut(), |(_, span)| span.address));
    let words = Words::of(operands.first().map_or(0, |(_, span)| span.item_bytes), &[a, b, output]);
    hipprim_merged_array {
        a,
        b,
        output,
        word_bytes: words.word_bytes,
        words_per_item: words.words_per_item as u32,
    }
}
