//! Sorts a table's row numbers by each of its keys in turn.

use std::ffi::c_void;

use hipprim_config::algorithms::shared::row_keys::MAKE_ROW_KEYS;
use hipprim_config::arch::Arch;

use super::job::Arrays;
use super::plan::{Method, Payload, SortPlan, SortRequest};
use crate::algorithms::map::launch_sequence;
use crate::error::Result;
use crate::plan::operands::Array;
use crate::plan::row_keys::{RowKey, RowKeys};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::hipprim_row_keys_params;
use crate::types::binding::Binding;
use crate::types::index::IndexType;
use crate::types::length::Length;

pub(super) struct RowsPlan<'a> {
    /// The most significant comes first.
    sorts: Vec<(RowKey<'a>, SortPlan<'a>)>,
    index: IndexType,
    column: Slot,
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
        let (payload, method) = (Payload::Values(index.bytes), Method::Fastest(None));
        let sorts = keys.0.into_iter().map(|key| {
            let request =
                SortRequest { order: key.order(), key_bytes: key.bytes(), payload, len, method };
            Ok((key, parts.temporary(|parts| request.plan(parts, arch))?))
        });
        Ok(Self { sorts: sorts.collect::<Result<_>>()?, index, column })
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
        let (column, rows, len) =
            (scratch.bytes_at(self.column), self.index.at(indices), length.most());
        let arrays = Arrays::in_place(column, indices);
        // SAFETY: the indices are always a permutation, and the scratch has room for any one key and
        // for the sort of it.
        unsafe {
            launch_sequence(call, rows, length)?;
            // Stable sorts from the last key to the first leave the earlier keys in charge.
            for (key, sort) in self.sorts.iter().rev() {
                match *key {
                    RowKey::Made(ref made) => {
                        let params = hipprim_row_keys_params {
                            rows,
                            ..made.writing(call, base, length, column)
                        };
                        call.launch_each(&Binding::none(), MAKE_ROW_KEYS, len, &params)?;
                    }
                    RowKey::Own { keys, key_bytes, .. } => call.gather(
                        Array { address: keys, len, item_bytes: key_bytes },
                        rows,
                        length,
                        column,
                    )?,
                }
                sort.run(call, scratch, arrays, length)?;
            }
        }
        Ok(())
    }
}
