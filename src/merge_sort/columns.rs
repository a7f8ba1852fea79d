//! Argsort by several columns.

use std::fmt;

use bytemuck::Pod;

use super::passes::Arrays;
use super::plan::{Payload, SortPlan};
use crate::element::check_index_width;
use crate::functor::Binding;
use crate::kernels::target;
use crate::move_data::Array;
use crate::runtime::{Operand, Span, equal_lengths};
use crate::scratch::{Scratch, call_with_scratch};
use crate::{Comparator, DeviceSlice, Error, Index, Key, Layout, Order, Result, Stream};

const COLUMN: &str = "column";
const SORT: &str = "sort";

/// One column of an [`argsort_columns`], and its order.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    keys: &'a Span,
    order: Binding<'a>,
}

impl<'a> Column<'a> {
    /// Least first.
    pub fn ascending<K: Key>(keys: &'a DeviceSlice<K>) -> Self {
        Self::ordered_by(keys, &Order::Ascending)
    }

    /// Greatest first.
    pub fn descending<K: Key>(keys: &'a DeviceSlice<K>) -> Self {
        Self::ordered_by(keys, &Order::Descending)
    }

    /// In the order of any [`Comparator`].
    pub fn ordered_by<K: Pod>(keys: &'a DeviceSlice<K>, order: &'a impl Comparator<K>) -> Self {
        Self { keys: keys.span(), order: order.binding() }
    }
}

impl fmt::Debug for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Span { stream, address, len, item_bytes } = self.keys;
        write!(f, "Column({len} keys of {item_bytes} bytes at {address:?} on {})", stream.device())
    }
}

/// Writes the indices that would sort a table's rows by the first column, then by the second, and
/// so on, like SQL's `ORDER BY`. Rows that tie in all keep their order. It uses the stream's scratch.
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
    let mut operands: Vec<Operand> = vec![("indices", indices.span())];
    operands.extend(columns.iter().map(|column| ("columns", column.keys)));
    let (len, indices) = (equal_lengths(&operands)?, Array::from(indices.span()));
    check_index_width(indices.item_bytes, len)?;

    // Stable sorts from the last column to the first leave the earlier columns in charge.
    let mut steps = Vec::new();
    for column in columns.iter().rev() {
        let payload = Payload::Values(indices.item_bytes);
        let plan = SortPlan {
            order: column.order,
            key_bytes: column.keys.item_bytes,
            payload,
            len,
            arch: target(stream.device().arch()),
            chosen_config: None,
        };
        steps.push((column, plan.layout()?, plan.passes()?, plan));
    }
    let largest_column = Layout::union(
        columns.iter().map(|column| Layout::array(COLUMN, len, column.keys.item_bytes)),
    );
    let largest_sort =
        Layout::union(steps.iter().map(|(_, layout, ..)| Layout::array(SORT, layout.size(), 1)));
    let layout =
        Layout::sequence([largest_column, largest_sort]).ok_or(Error::SizeOverflow { len })?;

    call_with_scratch(stream, &operands, None, &layout, |call, scratch| {
        let keys = scratch.part(COLUMN);
        let arrays = Arrays::keys(keys, keys).values(indices.address, indices.address);
        // SAFETY: all operands have `len` items, and the scratch has room for any one column and
        // for the sort of it.
        unsafe {
            call.count_up(indices)?;
            steps.iter().try_for_each(|(column, layout, passes, plan)| {
                call.gather(column.keys.into(), indices, keys)?;
                plan.run(call, passes, arrays, Scratch { base: scratch.part(SORT), layout })
            })
        }
    })
}
