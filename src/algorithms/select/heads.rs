//! How a kernel learns where runs of equal keys start.

use std::ffi::c_void;

use hipprim_config::algorithms::select::heads::MARK_HEADS;

use crate::error::Result;
use crate::plan::operands::Array;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_key_column, hipprim_mark_heads_params};
use crate::types::binding::Binding;
use crate::types::length::Length;

/// Kernels compare numbers themselves. For other keys and equalities, a launch first marks the heads in
/// the scratch.
#[derive(Clone, Copy)]
pub(crate) struct KeyHeads<'a> {
    equality: Binding<'a>,
    key_bytes: usize,
    marks: Slot,
}

/// A byte for each item, which is not 0 if it is marked.
pub(crate) fn marks_at(marks: *const c_void) -> hipprim_key_column {
    hipprim_key_column { keys: marks, bytes: 1, are_heads: 1, infinity: 0 }
}

impl<'a> KeyHeads<'a> {
    /// Whether kernels read a byte of marks in place of each key.
    pub(crate) fn are_marked(equality: &Binding) -> bool {
        equality.is_users() || equality.derived.is_some()
    }

    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        equality: Binding<'a>,
        key_bytes: usize,
        len: usize,
    ) -> Self {
        let marks = parts.array("segment heads", len, usize::from(Self::are_marked(&equality)));
        Self { equality, key_bytes, marks }
    }

    /// # Safety
    ///
    /// The call must be free to read `length` such keys, and `scratch` must have been laid out for them.
    pub(crate) unsafe fn find(
        &self,
        call: &Call,
        scratch: Scratch,
        keys: *const c_void,
        length: Length,
    ) -> Result<hipprim_key_column> {
        let (equality, marks) = (&self.equality, scratch.bytes_at(self.marks));
        if !Self::are_marked(equality) {
            let (bytes, infinity) = (self.key_bytes as u32, equality.infinity());
            return Ok(hipprim_key_column { keys, bytes, are_heads: 0, infinity });
        }
        // SAFETY: there is room for a mark for each key.
        unsafe {
            if let Some(packing) = equality.derived {
                let keys = Array {
                    address: keys.cast_mut(),
                    len: length.most(),
                    item_bytes: self.key_bytes,
                };
                call.mark_unequal(&packing().numbers, keys, length, marks)?;
            } else {
                let params =
                    hipprim_mark_heads_params { keys, marks: marks.cast(), length: length.0 };
                call.launch_each(equality, MARK_HEADS, length.most(), &params)?;
            }
        }
        Ok(marks_at(marks))
    }
}
