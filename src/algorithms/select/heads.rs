//! How a kernel learns where runs of equal keys start.

use std::ffi::c_void;

use hipprim_config::algorithms::scan_by_key::MARK_HEADS;

use crate::error::Result;
use crate::plan::launch::map_blocks;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_key_column, hipprim_mark_heads_params};
use crate::types::functor::{Binding, State};
use crate::types::length::Length;

/// Kernels compare built-in keys themselves. A user's equality first marks the heads in the scratch.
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
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        equality: Binding<'a>,
        key_bytes: usize,
        len: usize,
    ) -> Self {
        let marks = parts.array("segment heads", len, usize::from(equality.is_users()));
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
        if let State::BuiltIn([infinity, _]) = self.equality.state {
            return Ok(hipprim_key_column {
                keys,
                bytes: self.key_bytes as u32,
                are_heads: 0,
                infinity,
            });
        }
        let marks = scratch.bytes_at(self.marks);
        let params = hipprim_mark_heads_params { keys, marks: marks.cast(), length: length.0 };
        // SAFETY: there is room for a mark for each key.
        unsafe { call.launch_map(&self.equality, MARK_HEADS, map_blocks(length.most()), &params)? };
        Ok(marks_at(marks))
    }
}
