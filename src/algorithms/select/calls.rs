//! Selection and partition, by flags or by a predicate.

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use super::compaction::{Compaction, Excess, count_operand};
use super::selection::{Kept, Selection};
use crate::error::Result;
use crate::plan::exact_outputs::with_exact_outputs;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::buffer::Buffer;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::types::functor::Predicate;
use crate::types::index::{Index, IndexType, indices_of};
use crate::types::input::{Flags, Input};
use crate::types::source::{Kind, Source};

/// Waits for the items whose flag is not 0, in order. [`Select`] does not wait.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (items, flags) = (stream.upload(&[5, 6, 7])?, stream.upload(&[1, 0, 1])?);
/// assert_eq!(hipprim::select(&stream, &items, &flags)?.to_vec()?, [5, 7]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn select<T: Pod>(
    stream: &Stream,
    items: &(impl Input<Select<'static>, Item = T> + ?Sized),
    flags: &(impl Flags + ?Sized),
) -> Result<Buffer<T>> {
    with_exact_outputs(stream, [flags.flags()?.len, 0], |kept: &mut Buffer<T>, count| {
        Select::new().truncate().select(stream, items, flags, kept, count)
    })
}

/// Waits for the positions of the flags that are not 0, in order. [`Select`] does not wait.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let kept = hipprim::select_indices::<u32>(&stream, &stream.upload(&[1, 0, 1])?)?;
/// assert_eq!(kept.to_vec()?, [0, 2]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn select_indices<I: Index>(
    stream: &Stream,
    flags: &(impl Flags + ?Sized),
) -> Result<Buffer<I>> {
    with_exact_outputs(stream, [flags.flags()?.len, 0], |kept: &mut Buffer<I>, count| {
        Select::new().truncate().indices(stream, flags, kept, count)
    })
}

/// Writes the items whose flag is not 0 and then the others, both in order, and waits for how many
/// came first.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (items, flags) = (stream.upload(&[5, 6, 7, 8])?, stream.upload(&[0, 0, 1, 0])?);
/// let mut output = stream.buffer(4)?;
/// assert_eq!(hipprim::partition(&stream, &items, &flags, &mut output)?, 1);
/// assert_eq!(output.to_vec()?, [7, 5, 6, 8]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn partition<T: Pod>(
    stream: &Stream,
    items: &(impl Input<Select<'static>, Item = T> + ?Sized),
    flags: &(impl Flags + ?Sized),
    output: &mut DeviceSlice<T>,
) -> Result<usize> {
    let mut count = stream.buffer::<u64>(1)?;
    Select::new().partition(stream, items, flags, output, &mut count)?;
    Ok(count.to_vec()?[0] as usize)
}

/// Waits for the items that `predicate` keeps, in order. [`functors`](crate::functors) shows how to write one.
pub fn select_if<T: Pod>(
    stream: &Stream,
    items: &DeviceSlice<T>,
    predicate: impl Predicate<T> + Copy,
) -> Result<Buffer<T>> {
    with_exact_outputs(stream, [items.len(), 0], |kept: &mut Buffer<T>, count| {
        Select::new().truncate().select_if(stream, items, kept, count, predicate)
    })
}

/// A [`partition`] that puts first the items that `predicate` keeps.
pub fn partition_if<T: Pod>(
    stream: &Stream,
    items: &DeviceSlice<T>,
    output: &mut DeviceSlice<T>,
    predicate: impl Predicate<T>,
) -> Result<usize> {
    let mut count = stream.buffer::<u64>(1)?;
    Select::new().partition_if(stream, items, output, &mut count, predicate)?;
    Ok(count.to_vec()?[0] as usize)
}

/// A selection or partition, with its scratch and length. It leaves the number of flagged items in
/// `count`, one item on the device, which a later call can take as its `len_from`.
///
/// ```
/// use hipprim::{Device, MergeSort, Select};
///
/// let stream = Device::preferred()?.stream()?;
/// let (items, flags) = (stream.upload(&[9, 6, 7])?, stream.upload(&[1, 0, 1])?);
/// let (mut kept, mut count) = (stream.zeros(3)?, stream.zeros::<u32>(1)?);
/// Select::new().select(&stream, &items, &flags, &mut kept, &mut count)?;
/// MergeSort::new().len_from(&count).keys(&stream, &mut kept)?;
/// assert_eq!(kept.to_vec()?, [7, 9, 0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Select<'s, L = ()> {
    excess: Excess,
    options: Options<'s, (), L>,
}

shared_options!(Select { excess });

impl<L> Select<'_, L> {
    /// Keeps only the selected items that fit in the output, with no error. `count` still counts all.
    pub fn truncate(self) -> Self {
        Self { excess: Excess::IsDropped, ..self }
    }

    /// As [`select`](crate::select). `output` may have any length, but if it is too short the stream's
    /// next wait returns [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    pub fn select<T: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        items: &(impl Input<Select<'static>, Item = T> + ?Sized),
        flags: &(impl Flags + ?Sized),
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run(
            stream,
            "select",
            Kept::Items(&items.source()?),
            &flags.flags()?,
            output.span(),
            count,
        )
    }

    /// As [`partition`](crate::partition).
    pub fn partition<T: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        items: &(impl Input<Select<'static>, Item = T> + ?Sized),
        flags: &(impl Flags + ?Sized),
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run(
            stream,
            "partition",
            Kept::ItemsAndOthers(&items.source()?),
            &flags.flags()?,
            output.span(),
            count,
        )
    }

    /// As [`select_indices`](crate::select_indices), with an output as for [`select`](Self::select).
    pub fn indices<J: Index, I: Index>(
        &mut self,
        stream: &Stream,
        flags: &(impl Flags + ?Sized),
        output: &mut DeviceSlice<J>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run(
            stream,
            "select_indices",
            Kept::Positions(IndexType::of::<J>()),
            &flags.flags()?,
            output.span(),
            count,
        )
    }

    /// As [`select_if`](crate::select_if), with an output as for [`select`](Self::select).
    pub fn select_if<T: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        items: &DeviceSlice<T>,
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<I>,
        predicate: impl Predicate<T>,
    ) -> Result<()> {
        let flags = Source::new(vec![Kind::Array(items.span())], Some(predicate.binding()))?;
        self.run(
            stream,
            "select_if",
            Kept::Items(&Input::<Self>::source(items)?),
            &flags,
            output.span(),
            count,
        )
    }

    /// As [`partition_if`](crate::partition_if).
    pub fn partition_if<T: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        items: &DeviceSlice<T>,
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<I>,
        predicate: impl Predicate<T>,
    ) -> Result<()> {
        let flags = Source::new(vec![Kind::Array(items.span())], Some(predicate.binding()))?;
        self.run(
            stream,
            "partition_if",
            Kept::ItemsAndOthers(&Input::<Self>::source(items)?),
            &flags,
            output.span(),
            count,
        )
    }

    /// The scratch for flags and items that are in memory, of any type. No device is needed.
    pub fn layout(&self, len: usize, arch: &Arch) -> Result<Layout> {
        Ok(LayoutBuilder::build(len, |parts| Compaction::new(parts, len, arch))?.0)
    }

    /// The scratch for any predicate or map.
    pub fn predicate_layout(&self, len: usize, _: &Arch) -> Result<Layout> {
        Ok(LayoutBuilder::build(len, |parts| Compaction::for_predicates(parts, len))?.0)
    }

    /// The public caller holds `output` and `count` mutably.
    fn run<I: Index>(
        &self,
        stream: &Stream,
        name: &'static str,
        kept: Kept,
        flags: &Source,
        output: &Span,
        count: &DeviceSlice<I>,
    ) -> Result<()> {
        let (len, outputs) = (flags.len, [("output", output), count_operand(count, flags.len)?]);
        let selection = Selection::new(kept, flags, output)?;
        let operands = selection.operands(&outputs)?;
        let (layout, compaction) =
            LayoutBuilder::build(len, |parts| selection.lay_out(parts, stream.device().arch()))?;
        self.options.run(stream, name, &operands, &layout, |call, scratch| {
            let passes = selection.passes(
                self.options.length(len),
                indices_of(count),
                self.excess.faults(call, "output"),
            );
            // SAFETY: the items and flags have `len` items, and the output the room that the passes say.
            unsafe { compaction.run_with(call, scratch, &selection.marker, &passes) }
        })
    }
}
