//! Selection and partition by flags.

pub(crate) mod plan;

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use self::plan::{Compaction, count_operand, marked_by};
use crate::algorithms::scan_by_key::heads::marks_at;
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::operands::{MAX_TILED_ITEM_BYTES, check_item_size, check_len, equal_lengths};
use crate::plan::options::{Options, shared_options, with_exact_outputs};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::buffer::Buffer;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_compact_params;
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
    with_exact_outputs(stream, |len, count| {
        let mut kept = stream.zeros(len)?;
        Select::new().select(stream, items, flags, &mut kept, count).map(|()| kept)
    })
}

/// Writes the items whose flag is not 0 and then the others, both in order, and waits for how many
/// came first.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (items, flags) = (stream.upload(&[5, 6, 7, 8])?, stream.upload(&[0, 0, 1, 0])?);
/// let mut output = stream.zeros(4)?;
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
    let mut count = stream.zeros::<u64>(1)?;
    Select::new().partition(stream, items, flags, output, &mut count)?;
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
    options: Options<'s, (), L>,
}

shared_options!(Select);

impl Select<'_> {
    /// With the stream's scratch.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L> Select<'_, L> {
    /// As [`select`]. `output` may have any length: what does not fit is dropped, but still counted.
    pub fn select<T: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        items: &DeviceSlice<T>,
        flags: &DeviceSlice<u8>,
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run(stream, [items.span(), flags.span(), output.span()], count, false)
    }

    /// As [`partition`].
    pub fn partition<T: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        items: &DeviceSlice<T>,
        flags: &DeviceSlice<u8>,
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()> {
        check_len(&("output", output.span()), "items", items.len())?;
        self.run(stream, [items.span(), flags.span(), output.span()], count, true)
    }

    /// The scratch for either, with items of any type. No device is needed.
    pub fn layout(&self, len: usize, arch: &Arch) -> Result<Layout> {
        Ok(lay_out(len, arch)?.0)
    }

    fn run<I: Index>(
        &self,
        stream: &Stream,
        [items, flags, output]: [&Span; 3],
        count: &DeviceSlice<I>,
        moves_others: bool,
    ) -> Result<()> {
        let operands = [
            ("items", items),
            ("flags", flags),
            ("output", output),
            count_operand(count, items.len)?,
        ];
        let len = equal_lengths(&operands[..2])?;
        check_item_size("items", items.item_bytes, MAX_TILED_ITEM_BYTES)?;
        let (layout, compaction) = lay_out(len, stream.device().arch())?;
        let (flagged, count) =
            (marked_by(marks_at(flags.address), self.options.length(len)), indices_of(count));
        // SAFETY: the inputs have `len` items, and the public caller holds both outputs mutably.
        self.options.run(stream, &operands, &layout, |call, scratch| unsafe {
            let moved = flagged.moving(items, output);
            if !moves_others {
                return compaction.run(call, scratch, hipprim_compact_params { count, ..moved });
            }
            // The others' place is known only once all flags are counted.
            compaction.run(call, scratch, hipprim_compact_params { count, ..flagged })?;
            compaction.run(call, scratch, hipprim_compact_params { others_from: count, ..moved })
        })
    }
}

fn lay_out(len: usize, arch: &Arch) -> Result<(Layout, Compaction)> {
    let mut parts = LayoutBuilder::new();
    let compaction = Compaction::new(&mut parts, len, arch)?;
    Ok((parts.finish(len)?, compaction))
}
