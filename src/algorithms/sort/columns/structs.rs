//! Sorts structs as a table whose columns are their numbers, and then moves them once.

use hipprim_config::arch::Arch;

use super::plan::RowsPlan;
use crate::algorithms::sort::job::Arrays;
use crate::algorithms::sort::plan::Payload;
use crate::error::Result;
use crate::plan::operands::Array;
use crate::plan::row_keys::RowKeys;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::types::index::IndexType;
use crate::types::length::Length;
use crate::types::sort_key::Number;

pub(crate) struct StructPlan<'a> {
    rows: RowsPlan<'a>,
    /// The bytes of a key and of a value. None for an argsort, which moves neither.
    moved: Option<[usize; 2]>,
    indices: Slot,
    unsorted_copy: Slot,
}

impl<'a> StructPlan<'a> {
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        numbers: &[Number],
        key_bytes: usize,
        payload: Payload,
        len: usize,
        arch: &'a Arch,
    ) -> Result<Self> {
        let mut keys = RowKeys::default();
        numbers.iter().for_each(|number| {
            keys.add_field(number.offset, key_bytes, number.bytes, &number.order)
        });
        let (index, moved) = match payload {
            Payload::Indices(index) => (index, None),
            Payload::Values(value_bytes) => {
                (IndexType::holding(len), Some([key_bytes, value_bytes]))
            }
        };
        let indices = parts.array("indices", moved.map_or(0, |_| len), index.bytes);
        let rows = parts.temporary(|parts| RowsPlan::new(parts, keys, index, len, arch))?;
        let unsorted_copy =
            parts.array("unsorted copy", len, moved.map_or(0, |[key, value]| key.max(value)));
        Ok(Self { rows, moved, indices, unsorted_copy })
    }

    /// # Safety
    ///
    /// `arrays` must be in place or an argsort's, with this plan's types and length. `scratch` must have
    /// the layout that this is part of.
    pub(crate) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        arrays: Arrays,
        length: Length,
    ) -> Result<()> {
        let (len, copy) = (length.most(), scratch.bytes_at(self.unsorted_copy));
        let indices =
            if self.moved.is_some() { scratch.bytes_at(self.indices) } else { arrays.values_out };
        // SAFETY: each number lies within its key, and the copy keeps a gather from reading its output.
        unsafe {
            self.rows.run(call, scratch, arrays.keys_in, indices, length)?;
            let moved = self.moved.into_iter().flatten().zip([arrays.keys_out, arrays.values_out]);
            for (item_bytes, address) in moved.filter(|&(bytes, _)| bytes > 0) {
                call.copy_items(Array { address, len, item_bytes }, length, copy)?;
                call.gather(
                    Array { address: copy, len, item_bytes },
                    IndexType::holding(len).at(indices),
                    length,
                    address,
                )?;
            }
        }
        Ok(())
    }
}
