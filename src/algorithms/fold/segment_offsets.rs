//! Where the runs of a table's equal rows start.

use std::ptr;

use hipprim_config::algorithms::fold::changes::MARK_CHANGES;
use hipprim_config::algorithms::shared::row_keys::MARK_ROW_CHANGES;
use hipprim_config::arch::Arch;

use crate::algorithms::select::{Compaction, Excess, count_operand, marks_at, runs_of};
use crate::error::Result;
use crate::plan::exact_outputs::with_exact_outputs;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, shared_options};
use crate::plan::row_keys::{RowKey, RowKeys};
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::runtime::buffer::Buffer;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::{
    hipprim_compact_params, hipprim_mark_changes_params, hipprim_row_keys_params,
};
use crate::types::binding::Binding;
use crate::types::column::Column;
use crate::types::index::{Index, IndexType, indices_of};

/// Waits for the start of each run of rows that tie in every column's order, and then the number of
/// rows: offsets for [`Segments::from_offsets`](crate::Segments::from_offsets). As in SQL, NaNs group
/// together, and so do nulls. [`SegmentOffsets`] does not wait.
///
/// ```
/// use hipprim::{Buffer, Column, Device};
///
/// let stream = Device::preferred()?.stream()?;
/// let (team, year) = (stream.upload(&[1u8, 1, 1, 2])?, stream.upload(&[7, 7, 8, 8])?);
/// let columns = [Column::ascending(&team), Column::ascending(&year)];
/// let offsets: Buffer<u32> = hipprim::segment_offsets(&stream, &columns)?;
/// assert_eq!(offsets.to_vec()?, [0, 2, 3, 4]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segment_offsets<I: Index>(stream: &Stream, columns: &[Column]) -> Result<Buffer<I>> {
    let rows = columns.first().map_or(Ok(0), Column::rows)?;
    with_exact_outputs(stream, [rows, 1], |offsets: &mut Buffer<I>, count| {
        // The spare offsets are about to be cut off.
        let options = SegmentOffsets { leaves_spares: true, ..SegmentOffsets::new() };
        options.truncate().offsets(stream, columns, offsets, count)
    })
}

/// A [`segment_offsets`], with its scratch and length. This `GROUP BY` waits only at its end:
///
/// ```
/// use hipprim::{Column, Device, SegmentOffsets, Segments, op};
///
/// let stream = Device::preferred()?.stream()?;
/// let (keys, values) = (stream.upload(&[1, 1, 2, 2, 2, 3])?, stream.upload(&[1, 2, 3, 4, 5, 6])?);
/// let (mut offsets, mut groups) = (stream.buffer::<u32>(7)?, stream.buffer::<u32>(1)?);
/// let mut sums = stream.buffer(6)?;
/// SegmentOffsets::new().offsets(&stream, &[Column::ascending(&keys)], &mut offsets, &mut groups)?;
/// hipprim::segmented_reduce(&stream, Segments::from_offsets(&offsets), &values, &mut sums, 0, op::Sum)?;
/// assert_eq!((sums.to_vec()?, groups.to_vec()?), (vec![3, 12, 6, 0, 0, 0], vec![3]));
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct SegmentOffsets<'s, L = ()> {
    excess: Excess,
    leaves_spares: bool,
    options: Options<'s, (), L>,
}

shared_options!(SegmentOffsets { excess, leaves_spares });

impl<L> SegmentOffsets<'_, L> {
    /// Keeps only the offsets that fit, with no error. `count` still counts all the runs.
    pub fn truncate(self) -> Self {
        Self { excess: Excess::IsDropped, ..self }
    }

    /// Leaves the number of runs in `count`, one item, and their starts in `offsets`. All later offsets
    /// are the number of rows, so the spare segments are empty. No columns have no rows.
    ///
    /// Unless `offsets` is longer than the number of runs, the stream's next wait returns
    /// [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    pub fn offsets<J: Index, I: Index>(
        &mut self,
        stream: &Stream,
        columns: &[Column],
        offsets: &mut DeviceSlice<J>,
        count: &mut DeviceSlice<I>,
    ) -> Result<()> {
        let len = columns.first().map_or(Ok(0), Column::rows)?;
        let mut operands = Column::operands(columns, "columns[0]", len)?;
        IndexType::of::<J>().check_holds(len)?;
        operands.extend([("offsets", offsets.span()), count_operand(count, len)?]);
        let ((layout, compaction, marks), length) =
            (lay_out(len, stream.device().arch())?, self.options.length(len));

        // SAFETY: each column has `len` keys of its order's type, the scratch a mark for each row, and
        // both outputs are borrowed mutably.
        self.options.run(stream, "segment_offsets", &operands, &layout, |call, scratch| unsafe {
            let marks = scratch.bytes_at(marks);
            for (place, key) in RowKeys::of_columns(columns).0.into_iter().enumerate() {
                let keeps_marks = (place > 0).into();
                match key {
                    RowKey::Made(made) => {
                        let params = hipprim_row_keys_params {
                            keeps_marks,
                            ..made.writing(call, ptr::null(), length, marks)
                        };
                        call.launch_each(&Binding::none(), MARK_ROW_CHANGES, len, &params)?;
                    }
                    RowKey::Own { keys, order, .. } => {
                        let params = hipprim_mark_changes_params {
                            keys,
                            marks: marks.cast(),
                            length: length.0,
                            keeps_marks,
                        };
                        call.launch_each(&order, MARK_CHANGES, len, &params)?;
                    }
                }
            }
            let mut params = hipprim_compact_params {
                has_starts: 1,
                pads_starts: (!self.leaves_spares).into(),
                starts: indices_of(offsets),
                faults: self.excess.faults(call, "offsets"),
                count: indices_of(count),
                ..runs_of(marks_at(marks), length)
            };
            params.moved.room = offsets.len() as u64;
            compaction.run(call, scratch, params)
        })
    }

    /// The scratch for `len` rows of any columns. No device is needed.
    pub fn layout(&self, len: usize, arch: &Arch) -> Result<Layout> {
        Ok(lay_out(len, arch)?.0)
    }
}

fn lay_out(len: usize, arch: &Arch) -> Result<(Layout, Compaction, Slot)> {
    let mut parts = LayoutBuilder::new();
    let compaction = Compaction::new(&mut parts, len, arch)?;
    let marks = parts.array("changes", len, 1);
    Ok((parts.finish(len)?, compaction, marks))
}
