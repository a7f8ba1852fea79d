//! Sorts a table's row numbers by each of its keys in turn.

use std::ffi::c_void;

use hipprim_config::algorithms::columns::MAKE_ROW_KEYS;
use hipprim_config::arch::Arch;

use crate::algorithms::map::launch_sequence;
use crate::algorithms::sort::job::Arrays;
use crate::algorithms::sort::plan::{Method, Payload, SortPlan, SortRequest};
use crate::error::Result;
use crate::plan::launch::map_blocks;
use crate::plan::operands::Array;
use crate::plan::row_keys::{RowKey, RowKeys};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::hipprim_row_keys_params;
use crate::types::index::IndexType;
use crate::types::length::Length;

pub(super) struct RowsPlan<'a> {
    keys: RowKeys<'a>,
    index: IndexType,
    len: usize,
    arch: &'a Arch,
    column: Slot,
    /// Where each key's sort has its scratch. A plan borrows its key, so it is made again for the run.
    sorts: LayoutBuilder,
}

impl<'a> RowsPlan<'a> {
    pub(super) fn new(
        parts: &mut LayoutBuilder,
        keys: RowKeys<'a>,
        index: IndexType,
        len: usize,
        arch: &'a Arch,
    ) -> Result<Self> {
        index.check_holds(len)?;
        let column =
            parts.array("column", len, keys.0.iter().map(RowKey::bytes).max().unwrap_or(0));
        let plan = Self { keys, index, len, arch, column, sorts: parts.clone() };
        for key in &plan.keys.0 {
            parts.temporary(|parts| plan.sort_by(key, parts))?;
        }
        Ok(plan)
    }

    fn sort_by<'k>(&'k self, key: &'k RowKey, parts: &mut LayoutBuilder) -> Result<SortPlan<'k>> {
        let (payload, method) = (Payload::Values(self.index.bytes), Method::Fastest(None));
        SortRequest { order: key.order(), key_bytes: key.bytes(), payload, len: self.len, method }
            .plan(parts, self.arch)
    }

    /// The fields' addresses count from `base`.
    ///
    /// # Safety
    ///
    /// The keys and `indices` must have this plan's length, and `scratch` the layout that it is part of.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        base: *const c_void,
        indices: *mut c_void,
        length: Length,
    ) -> Result<()> {
        let (column, rows, len) = (scratch.bytes_at(self.column), self.index.at(indices), self.len);
        let arrays = Arrays::keys(column, column).values(indices, indices);
        // SAFETY: the indices are always a permutation, and the scratch has room for any one key and
        // for the sort of it.
        unsafe {
            launch_sequence(call, rows, length)?;
            // Stable sorts from the last key to the first leave the earlier keys in charge.
            for key in self.keys.0.iter().rev() {
                match *key {
                    RowKey::Made(ref made) => {
                        let params = hipprim_row_keys_params {
                            rows,
                            ..made.writing(call, base, length, column)
                        };
                        call.launch_plain(MAKE_ROW_KEYS, map_blocks(len), &params)?;
                    }
                    RowKey::Own { keys, key_bytes, .. } => call.gather(
                        Array { address: keys, len, item_bytes: key_bytes },
                        rows,
                        length,
                        column,
                    )?,
                }
                self.sort_by(key, &mut self.sorts.clone())?.run(call, scratch, arrays, length)?;
            }
        }
        Ok(())
    }
}
