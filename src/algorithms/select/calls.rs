//! Selection and partition, by flags or by a predicate.

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use super::compaction::{Compaction, Excess, count_operand, marked_by};
use super::heads::marks_at;
use crate::error::Result;
use crate::plan::exact_outputs::with_exact_outputs;
use crate::plan::layout::Layout;
use crate::plan::operands::{MAX_TILED_ITEM_BYTES, check_item_size, check_len, moved_items};
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::buffer::Buffer;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_compact_params;
use crate::types::binding::Binding;
use crate::types::functor::Predicate;
use crate::types::index::{Index, indices_of};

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
    items: &DeviceSlice<T>,
    flags: &DeviceSlice<u8>,
) -> Result<Buffer<T>> {
    with_exact_outputs(stream, [items.len(), 0], |kept: &mut Buffer<T>, count| {
        Select::new().truncate().select(stream, items, flags, kept, count)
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
    items: &DeviceSlice<T>,
    flags: &DeviceSlice<u8>,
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

/// What says which items to keep.
#[derive(Clone, Copy)]
enum Choice<'a> {
    Flags(&'a Span),
    Predicate(Binding<'a>),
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
        items: &DeviceSlice<T>,
        flags: &DeviceSlice<u8>,
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run(stream, [items.span(), output.span()], Choice::Flags(flags.span()), count, false)
    }

    /// As [`partition`](crate::partition).
    pub fn partition<T: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        items: &DeviceSlice<T>,
        flags: &DeviceSlice<u8>,
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run(stream, [items.span(), output.span()], Choice::Flags(flags.span()), count, true)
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
        self.run(
            stream,
            [items.span(), output.span()],
            Choice::Predicate(predicate.binding()),
            count,
            false,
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
        self.run(
            stream,
            [items.span(), output.span()],
            Choice::Predicate(predicate.binding()),
            count,
            true,
        )
    }

    /// The scratch for the forms with flags, for items of any type. No device is needed.
    pub fn layout(&self, len: usize, arch: &Arch) -> Result<Layout> {
        Ok(LayoutBuilder::build(len, |parts| Compaction::new(parts, len, arch))?.0)
    }

    /// The scratch for the forms with a predicate, for any predicate.
    pub fn predicate_layout(&self, len: usize, _: &Arch) -> Result<Layout> {
        Ok(LayoutBuilder::build(len, |parts| Compaction::for_predicates(parts, len))?.0)
    }

    fn run<I: Index>(
        &self,
        stream: &Stream,
        [items, output]: [&Span; 2],
        choice: Choice,
        count: &DeviceSlice<I>,
        moves_others: bool,
    ) -> Result<()> {
        let (len, length) = (items.len, self.options.length(items.len));
        let given = if let Choice::Flags(flags) = choice { Some(("flags", flags)) } else { None };
        for operand in given.into_iter().chain(moves_others.then_some(("output", output))) {
            check_len(&operand, "items", len)?;
        }
        check_item_size("items", items.item_bytes, MAX_TILED_ITEM_BYTES)?;
        let operands =
            [&[("items", items), ("output", output), count_operand(count, len)?], given.as_slice()]
                .concat();
        let name = match (choice, moves_others) {
            (Choice::Flags(_), false) => "select",
            (Choice::Flags(_), true) => "partition",
            (Choice::Predicate(_), false) => "select_if",
            (Choice::Predicate(_), true) => "partition_if",
        };
        let (layout, compaction) = LayoutBuilder::build(len, |parts| match choice {
            Choice::Flags(_) => Compaction::new(parts, len, stream.device().arch()),
            Choice::Predicate(_) => Compaction::for_predicates(parts, len),
        })?;
        let (marker, marks) = match choice {
            Choice::Flags(flags) => (Binding::none(), flags.address),
            Choice::Predicate(predicate) => (predicate, items.address),
        };
        let (marked, count) = (marked_by(marks_at(marks), length), indices_of(count));
        let counting = hipprim_compact_params { count, ..marked };
        let moved = moved_items(items, output);
        self.options.run(stream, name, &operands, &layout, |call, scratch| {
            let passes: &[_] = if moves_others {
                // The others' place is known only once all marks are counted.
                &[counting, hipprim_compact_params { moved, others_from: count, ..marked }]
            } else {
                let faults = self.excess.faults(call, "output");
                &[hipprim_compact_params { moved, faults, ..counting }]
            };
            // SAFETY: the items and flags have `len` items, and the public caller holds both outputs mutably.
            unsafe { compaction.run_with(call, scratch, &marker, passes) }
        })
    }
}
