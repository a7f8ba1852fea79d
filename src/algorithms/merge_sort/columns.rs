//! Argsort by several columns.

use hipprim_config::arch::Arch;

use super::launches::Arrays;
use super::plan::{Payload, SortPlan, SortSlots};
use crate::algorithms::sequence::launch_sequence;
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::operands::{Array, equal_lengths};
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::column::Column;
use crate::types::index::{Index, IndexType};

/// Writes the indices that would sort a table's rows by the first column, then by the second, and
/// so on, like SQL's `ORDER BY`. Rows that tie in all keep their order.
/// [`ArgsortColumns`] has the options.
///
/// ```
/// use hipprim::{Column, Device};
///
/// let stream = Device::preferred()?.stream()?;
/// let team = stream.upload(&[2u8, 1, 2, 1])?;
/// let score = stream.upload(&[5.0f32, 3.0, 8.0, 4.0])?;
/// let mut rows = stream.zeros::<u32>(4)?;
/// hipprim::argsort_columns(&stream, &[Column::ascending(&team), Column::descending(&score)], &mut rows)?;
/// assert_eq!(rows.to_vec()?, [3, 1, 2, 0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn argsort_columns<I: Index>(
    stream: &Stream,
    columns: &[Column],
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    ArgsortColumns::new().argsort(stream, columns, indices)
}

/// An [`argsort_columns`], with its scratch and length.
///
/// ```
/// use hipprim::{ArgsortColumns, Column, Device, Order};
///
/// let stream = Device::preferred()?.stream()?;
/// let types = [Column::of_type::<u8>(&Order::Ascending)];
/// let layout = ArgsortColumns::new().layout::<i32>(&types, 3, stream.device().arch())?;
/// let mut scratch = stream.zeros::<u8>(layout.size())?;
///
/// let (team, count) = (stream.upload(&[2u8, 1, 0])?, stream.upload(&[2u32])?);
/// let mut rows = stream.upload(&[-1i32; 3])?;
/// let mut sort = ArgsortColumns::new().scratch(&mut scratch).len_from(&count);
/// sort.argsort(&stream, &[Column::ascending(&team)], &mut rows)?;
/// assert_eq!(rows.to_vec()?, [1, 0, -1]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct ArgsortColumns<'s, L = ()> {
    options: Options<'s, (), L>,
}

shared_options!(ArgsortColumns);

impl ArgsortColumns<'_> {
    /// With the stream's scratch.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L> ArgsortColumns<'_, L> {
    /// As [`argsort_columns`].
    pub fn argsort<I: Index>(
        &mut self,
        stream: &Stream,
        columns: &[Column],
        indices: &mut DeviceSlice<I>,
    ) -> Result<()> {
        let mut operands = vec![("indices", indices.span())];
        for column in columns {
            operands.push(column.operand()?);
        }
        let (len, index) = (equal_lengths(&operands)?, IndexType::of::<I>());
        let (layout, gathered, sorts) = plan(columns, index, len, stream.device().arch())?;
        let kernels = sorts.iter().map(|(sort, _)| sort.kernels()).collect::<Result<Vec<_>>>()?;
        let (length, indices) = (self.options.length(len), Array::from(indices.span()));

        self.options.run(stream, &operands, &layout, |call, scratch| {
            let keys = scratch.bytes_at(gathered);
            let arrays = Arrays::keys(keys, keys).values(indices.address, indices.address);
            // SAFETY: all operands have `len` items, and the scratch has room for any one column and
            // for the sort of it.
            unsafe {
                launch_sequence(call, index.at(indices.address), length)?;
                // Stable sorts from the last column to the first leave the earlier columns in charge.
                for (place, (sort, slots)) in sorts.iter().enumerate().rev() {
                    call.gather(
                        operands[place + 1].1.into(),
                        index.at(indices.address),
                        length,
                        keys,
                    )?;
                    sort.run(call, &kernels[place], arrays, length, (scratch, *slots))?;
                }
            }
            Ok(())
        })
    }

    /// The scratch for `len` rows. Only the columns' types and orders count, so with
    /// [`Column::of_type`] no device is needed.
    pub fn layout<I: Index>(&self, columns: &[Column], len: usize, arch: &Arch) -> Result<Layout> {
        Ok(plan(columns, IndexType::of::<I>(), len, arch)?.0)
    }
}

type Sorts<'a> = Vec<(SortPlan<'a>, SortSlots)>;

/// The layout, the place of a gathered column, and each column's sort.
fn plan<'a>(
    columns: &[Column<'a>],
    index: IndexType,
    len: usize,
    arch: &'a Arch,
) -> Result<(Layout, Slot, Sorts<'a>)> {
    index.check_holds(len)?;
    let mut parts = LayoutBuilder::new();
    let widest = columns.iter().map(|column| column.key_bytes).max().unwrap_or(0);
    let gathered = parts.array("column", len, widest);
    let mut sorts = Vec::new();
    for column in columns {
        let sort = SortPlan::new(
            column.order,
            column.key_bytes,
            Payload::Values(index.bytes),
            len,
            arch,
            None,
        );
        let slots = parts.temporary(|parts| sort.lay_out(parts))?;
        sorts.push((sort, slots));
    }
    Ok((parts.finish(len)?, gathered, sorts))
}
