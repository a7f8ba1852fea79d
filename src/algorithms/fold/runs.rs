//! The calls that make one item for each run of equal neighbouring keys.

use bytemuck::Pod;
use hipprim_config::algorithms::fold::reduce::MAX_OUTPUT_BYTES;
use hipprim_config::algorithms::fold::runs::{REDUCE_RUNS, RunsConfig};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;
use hipprim_config::shape::Shape;

use crate::algorithms::select::{Compaction, Excess, KeyHeads, count_operand, runs_of};
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::exact_outputs::with_exact_outputs;
use crate::plan::layout::Layout;
use crate::plan::look_back::LookBack;
use crate::plan::operands::{MAX_TILED_ITEM_BYTES, check_item_size, check_len, moved_items};
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::buffer::Buffer;
use crate::runtime::operand::{Operand, equal_lengths};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::{hipprim_compact_params, hipprim_indices, hipprim_reduce_runs_params};
use crate::types::binding::Binding;
use crate::types::functor::{Equality, Operator, output_bytes};
use crate::types::index::{Index, IndexType, NO_INDICES, indices_of};
use crate::types::input::{Input, source_for};
use crate::types::op;
use crate::types::sort_key::SortKey;

/// Waits for the first key of each run. [`Runs`] does not wait.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let keys = stream.upload(&[7, 7, 3, 7])?;
/// assert_eq!(hipprim::unique(&stream, &keys)?.to_vec()?, [7, 3, 7]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn unique<K: SortKey>(stream: &Stream, keys: &DeviceSlice<K>) -> Result<Buffer<K>> {
    with_exact_outputs(stream, [keys.len(), 0], |firsts: &mut Buffer<K>, count| {
        Runs::new().truncate().unique(stream, keys, firsts, count)
    })
}

/// Waits for the first key and the length of each run.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let keys = stream.upload(&[7, 7, 3, 7])?;
/// let (keys, lengths) = hipprim::run_length_encode::<_, u32>(&stream, &keys)?;
/// assert_eq!((keys.to_vec()?, lengths.to_vec()?), (vec![7, 3, 7], vec![2, 1, 1]));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn run_length_encode<K: SortKey, I: Index>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
) -> Result<(Buffer<K>, Buffer<I>)> {
    with_exact_outputs(
        stream,
        [keys.len(), 0],
        |(firsts, lengths): &mut (Buffer<K>, Buffer<I>), count| {
            Runs::new().truncate().lengths(stream, keys, firsts, lengths, count)
        },
    )
}

/// Waits for the first key of each run, and the fold of its values.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (keys, values) = (stream.upload(&[7, 7, 3])?, stream.upload(&[1.0f32, 2.0, 4.0])?);
/// let (keys, sums) = hipprim::reduce_by_key(&stream, &keys, &values, hipprim::op::Sum)?;
/// assert_eq!((keys.to_vec()?, sums.to_vec()?), (vec![7, 3], vec![3.0, 4.0]));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn reduce_by_key<K: SortKey, V: Pod, O: Operator<V> + Copy>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    values: &(impl Input<O, Item = V> + ?Sized),
    op: O,
) -> Result<(Buffer<K>, Buffer<O::Output>)> {
    with_exact_outputs(
        stream,
        [keys.len(), 0],
        |(firsts, folds): &mut (Buffer<K>, Buffer<_>), count| {
            Runs::new().truncate().reduce(stream, keys, values, firsts, folds, count, op)
        },
    )
}

/// The calls that make an item for each run of equal keys, with their equality, scratch and length.
///
/// Each leaves the number of runs in `count`, one item on the device. Its outputs have one length,
/// which may be any. If they are too short, the stream's next wait returns
/// [`Error::OutputTooShort`](crate::Error::OutputTooShort).
///
/// ```
/// use hipprim::{Device, Runs};
///
/// let stream = Device::preferred()?.stream()?;
/// let keys = stream.upload(&[7, 7, 3, 7])?;
/// let (mut firsts, mut count) = (stream.buffer(2)?, stream.buffer::<u32>(1)?);
/// Runs::new().truncate().unique(&stream, &keys, &mut firsts, &mut count)?;
/// assert_eq!((firsts.to_vec()?, count.to_vec()?), (vec![7, 3], vec![3]));
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Runs<'s, E = op::Equal, L = ()> {
    equality: E,
    excess: Excess,
    options: Options<'s, (), L>,
}

shared_options!(Runs { equality: E, excess });

impl<'s, E, L> Runs<'s, E, L> {
    /// Finds runs with your own [`Equality`].
    pub fn equality<F>(self, equality: F) -> Runs<'s, F, L> {
        Runs { equality, excess: self.excess, options: self.options }
    }

    /// Keeps only the runs that fit in the outputs, with no error. `count` still counts all.
    pub fn truncate(self) -> Self {
        Self { excess: Excess::IsDropped, ..self }
    }

    /// As [`unique`](crate::unique).
    pub fn unique<K: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        keys_out: &mut DeviceSlice<K>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        self.encode(stream, keys, &[("keys_out", keys_out.span())], NO_INDICES, count)
    }

    /// As [`run_length_encode`](crate::run_length_encode).
    pub fn lengths<K: Pod, J: Index, I: Index>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        keys_out: &mut DeviceSlice<K>,
        lengths: &mut DeviceSlice<J>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        IndexType::of::<J>().check_holds(keys.len())?;
        let outputs = [("keys_out", keys_out.span()), ("lengths", lengths.span())];
        self.encode(stream, keys, &outputs, indices_of(lengths), count)
    }

    /// As [`reduce_by_key`](crate::reduce_by_key).
    #[allow(clippy::too_many_arguments)]
    pub fn reduce<K: Pod, V: Pod, O: Operator<V>, I: Index>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        values: &(impl Input<O, Item = V> + ?Sized),
        keys_out: &mut DeviceSlice<K>,
        values_out: &mut DeviceSlice<O::Output>,
        count: &mut DeviceSlice<I>,
        op: O,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        let values = source_for(values, &op)?;
        let outputs = [
            ("keys_out", keys_out.span()),
            ("values_out", values_out.span()),
            count_operand(count, keys.len())?,
        ];
        check_len(&("keys", keys.span()), "values", values.len)?;
        equal_lengths(&outputs[..2])?;
        let mut operands = values.operands("values", &outputs)?;
        operands.push(("keys", keys.span()));
        let (len, reader) = (keys.len(), values.read_by(op.binding()));
        let (layout, (heads, look_back, shape)) =
            self.lay_out_folds::<K>(&reader, output_bytes(&op), len, stream.device().arch())?;
        let (length, tiles) = (self.options.length(len), len / shape.tile() + 1);

        // SAFETY: the inputs have `len` items, and there is a block for each tile. The outputs are
        // borrowed mutably, and have equal room.
        self.options.run(stream, "reduce_by_key", &operands, &layout, |call, scratch| unsafe {
            let params = hipprim_reduce_runs_params {
                heads: heads.find(call, scratch, keys.address(), length)?,
                keys: moved_items(keys.span(), keys_out.span()),
                values: values.address(),
                folds: values_out.address(),
                length: length.0,
                look_back: look_back.start(call, scratch, [1, tiles])?,
                count: indices_of(count),
                faults: self.excess.faults(call, "keys_out"),
            };
            call.launch_shape(&reader, shape, [tiles, shape.threads() as usize], &params)
        })
    }

    /// The scratch for [`unique`](Self::unique) and [`lengths`](Self::lengths). No device is needed.
    pub fn layout<K: Pod>(&self, len: usize, arch: &Arch) -> Result<Layout>
    where
        E: Equality<K>,
    {
        let mut parts = LayoutBuilder::new();
        self.lay_out::<K>(&mut parts, len, arch)?;
        parts.finish(len)
    }

    /// The scratch for [`reduce`](Self::reduce).
    pub fn reduce_layout<K: Pod, V: Pod>(
        &self,
        op: impl Operator<V>,
        len: usize,
        arch: &Arch,
    ) -> Result<Layout>
    where
        E: Equality<K>,
    {
        Ok(self.lay_out_folds::<K>(&op.binding(), output_bytes(&op), len, arch)?.0)
    }

    fn lay_out_folds<K: Pod>(
        &self,
        op: &Binding,
        output_bytes: usize,
        len: usize,
        arch: &Arch,
    ) -> Result<(Layout, (KeyHeads<'_>, LookBack, Shape))>
    where
        E: Equality<K>,
    {
        let bytes = op.held_bytes(output_bytes);
        check_item_size("output", bytes, MAX_OUTPUT_BYTES)?;
        let configs = Configs::new(op, arch, Sizes::of_value(bytes));
        // The input's end is a position too.
        let tiles =
            configs.most_up_to(len, |config: &RunsConfig, len| len / config.tile() as u64 + 1)?;
        LayoutBuilder::build(len, |parts| {
            // A count goes before each fold, which may be aligned to its own size.
            let look_back = LookBack::new(parts, tiles, 2 * bytes.max(8), len)?;
            Ok((
                self.heads::<K>(parts, len)?,
                look_back,
                REDUCE_RUNS.shape(&configs.default_for(len)),
            ))
        })
    }

    fn heads<K: Pod>(&self, parts: &mut LayoutBuilder, len: usize) -> Result<KeyHeads<'_>>
    where
        E: Equality<K>,
    {
        check_item_size("keys", size_of::<K>(), MAX_TILED_ITEM_BYTES)?;
        Ok(KeyHeads::new(parts, self.equality.binding(), size_of::<K>(), len))
    }

    fn lay_out<K: Pod>(
        &self,
        parts: &mut LayoutBuilder,
        len: usize,
        arch: &Arch,
    ) -> Result<(KeyHeads<'_>, Compaction)>
    where
        E: Equality<K>,
    {
        let compaction = Compaction::new(parts, len, arch)?;
        Ok((self.heads::<K>(parts, len)?, compaction))
    }

    /// `outputs` are the keys and perhaps the `lengths`, which the public caller holds mutably.
    fn encode<K: Pod, I: Index>(
        &self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        outputs: &[Operand],
        lengths: hipprim_indices,
        count: &DeviceSlice<I>,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        equal_lengths(outputs)?;
        let (len, length) = (keys.len(), self.options.length(keys.len()));
        let operands = [outputs, &[("keys", keys.span()), count_operand(count, len)?]].concat();
        let mut parts = LayoutBuilder::new();
        let (heads, compaction) = self.lay_out::<K>(&mut parts, len, stream.device().arch())?;
        let name = if outputs.len() == 1 { "unique" } else { "run_length_encode" };
        // SAFETY: the layout is for `len` keys, and the outputs have equal room.
        self.options.run(stream, name, &operands, &parts.finish(len)?, |call, scratch| unsafe {
            let runs = runs_of(heads.find(call, scratch, keys.address(), length)?, length);
            let moved = moved_items(keys.span(), outputs[0].1);
            let (count, faults) = (indices_of(count), self.excess.faults(call, "keys_out"));
            compaction.run(
                call,
                scratch,
                hipprim_compact_params { moved, lengths, count, faults, ..runs },
            )
        })
    }
}
