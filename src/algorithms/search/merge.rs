//! The merge of two sorted arrays.

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use super::merge_plan::MergePlan;
use crate::error::Result;
use crate::plan::count::Count;
use crate::plan::layout::Layout;
use crate::plan::operands::{MAX_TILED_ITEM_BYTES, check_item_size, check_len};
use crate::plan::options::{Options, order_options, shared_options};
use crate::runtime::operand::{Operand, equal_lengths};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::binding::Binding;
use crate::types::functor::Comparator;
use crate::types::index::Index;
use crate::types::order::Order;
use crate::types::sort_key::SortKey;

/// Writes the stable sort of `a` followed by `b`, given that each is ascending. [`Merge`] has the
/// other forms.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (a, b, mut merged) = (stream.upload(&[1, 4])?, stream.upload(&[2, 3, 5])?, stream.buffer(5)?);
/// hipprim::merge(&stream, &a, &b, &mut merged)?;
/// assert_eq!(merged.to_vec()?, [1, 2, 3, 4, 5]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn merge<K: SortKey>(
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
/// let (mut keys, mut values) = (stream.buffer(3)?, stream.buffer(3)?);
/// hipprim::merge_pairs(&stream, &a, &a_values, &b, &b_values, &mut keys, &mut values)?;
/// assert_eq!(values.to_vec()?, b"acb");
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn merge_pairs<K: SortKey, V: Pod>(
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
order_options!(Merge<_, L, A, B> { a_count, b_count });

impl<'s, C, L, A, B> Merge<'s, C, L, A, B> {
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
        Ok(MergePlan::new(self.order.binding(), size_of::<K>(), len, arch)?.0)
    }

    /// `operands` are both inputs and the output: of keys, and perhaps of as many values.
    fn run(&self, stream: &Stream, order: Binding, operands: &[Operand]) -> Result<()> {
        let (a, b) = (operands[0].1, operands[1].1);
        let len = a.len + b.len;
        check_len(&operands[2], "a and b", len)?;
        let (layout, plan) = MergePlan::new(order, a.item_bytes, len, stream.device().arch())?;
        let name = if operands.len() > 3 { "merge_pairs" } else { "merge" };
        let counts = [self.a_count.operand("count")?, self.b_count.operand("count")?];
        let with_counts =
            Vec::from_iter(operands.iter().copied().chain(counts.into_iter().flatten()));
        let arrays = |first: usize| [0, 1, 2].map(|place| operands[first + place].1.into());
        let values = (operands.len() > 3).then(|| arrays(3));
        let lengths =
            [self.a_count.length(a.len), self.b_count.length(b.len), self.options.length(len)];
        // SAFETY: the outputs are borrowed mutably, and as long as both inputs.
        self.options.run(stream, name, &with_counts, &layout, |call, scratch| unsafe {
            plan.run(call, scratch, arrays(0), values, lengths)
        })
    }
}
