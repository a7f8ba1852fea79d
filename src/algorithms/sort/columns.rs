//! Argsort by several columns.

use std::ptr;

use hipprim_config::arch::Arch;

use super::rows::RowsPlan;
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, shared_options};
use crate::plan::row_keys::RowKeys;
use crate::plan::scratch::LayoutBuilder;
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
/// let mut rows = stream.buffer::<u32>(4)?;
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
/// let mut scratch = stream.buffer::<u8>(layout.size())?;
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
    /// Its config is the length from which the input counts as long.
    options: Options<'s, usize, L>,
}

shared_options!(ArgsortColumns);

impl<L> ArgsortColumns<'_, L> {
    /// For tests and benchmarks: takes the methods for long inputs from this length on.
    #[doc(hidden)]
    pub fn counting_from(mut self, len: usize) -> Self {
        self.options.config = Some(len);
        self
    }

    /// As [`argsort_columns`].
    pub fn argsort<I: Index>(
        &mut self,
        stream: &Stream,
        columns: &[Column],
        indices: &mut DeviceSlice<I>,
    ) -> Result<()> {
        let len = indices.len();
        let mut operands = Column::operands(columns, "indices", len)?;
        operands.push(("indices", indices.span()));
        let (layout, plan) = plan::<I>(columns, len, self.options.config, stream.device().arch())?;
        // SAFETY: each column has `len` rows, and the indices are borrowed mutably.
        self.options.run(stream, "argsort_columns", &operands, &layout, |call, scratch| unsafe {
            plan.run(call, scratch, ptr::null(), indices.address(), self.options.length(len))
        })
    }

    /// The scratch for `len` rows. Only the columns' types and orders count, and whether they have
    /// nulls, so with [`Column::of_type`] no device is needed.
    pub fn layout<I: Index>(&self, columns: &[Column], len: usize, arch: &Arch) -> Result<Layout> {
        Ok(plan::<I>(columns, len, self.options.config, arch)?.0)
    }
}

fn plan<'a, I: Index>(
    columns: &[Column<'a>],
    len: usize,
    long_from: Option<usize>,
    arch: &'a Arch,
) -> Result<(Layout, RowsPlan<'a>)> {
    LayoutBuilder::build(len, |parts| {
        RowsPlan::new(
            parts,
            RowKeys::of_columns(columns),
            IndexType::of::<I>(),
            len,
            long_from,
            arch,
        )
    })
}
