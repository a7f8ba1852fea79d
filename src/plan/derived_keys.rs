//! Derived keys have no kernels of their own. A call that orders them compares stand-ins, which are
//! numbers or strings with the same order. A call that finds their runs reads marks.

use std::ffi::c_void;
use std::mem;

use hipprim_config::algorithms::shared::derived_keys::{MARK_UNEQUAL, PACK_FIELDS};

use super::operands::Array;
use super::row_keys::{NO_NULLS, fields_of};
use super::scratch::{LayoutBuilder, Scratch, Slot};
use crate::error::Result;
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_PACKED_BYTES, hipprim_fields_params, hipprim_key_text, hipprim_strings,
};
use crate::types::binding::{Binding, Number, Packing};
use crate::types::index::IndexType;
use crate::types::length::Length;

const PIECE_BYTES: usize = HIPPRIM_PACKED_BYTES as usize;

/// The keys that a call's kernels compare: the caller's own, or stand-ins for derived ones.
pub(crate) struct ComparedKeys<'a> {
    /// Their order, for planning. Kernels must get that of [`order_in`](Self::order_in).
    pub(crate) order: Binding<'a>,
    pub(crate) key_bytes: usize,
    stand_ins: Option<StandIns>,
}

struct StandIns {
    numbers: Vec<Number>,
    keys: Slot,
    text: Option<Text>,
}

/// The strings that stand in for wide keys.
#[derive(Clone, Copy)]
struct Text {
    strings: usize,
    string_bytes: usize,
    bytes: Slot,
    offsets: Slot<u64>,
}

impl<'a> ComparedKeys<'a> {
    /// Makes room for `len` stand-ins, if `order` needs them.
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        order: Binding<'a>,
        key_bytes: usize,
        len: usize,
    ) -> Self {
        let Some(packing) = order.derived else {
            return Self { order, key_bytes, stand_ins: None };
        };
        let Packing { numbers, order, stand_in_bytes } = packing();
        let keys = parts.array("stand-ins", len, stand_in_bytes);
        let pieces = pieces(&numbers, std::ptr::null(), key_bytes).len();
        let text = (pieces > 1).then(|| Text {
            strings: len,
            string_bytes: pieces * PIECE_BYTES,
            bytes: parts.array("key strings", len, pieces * PIECE_BYTES),
            offsets: parts.words("key offsets", len.saturating_add(1)),
        });
        Self { order, key_bytes: stand_in_bytes, stand_ins: Some(StandIns { numbers, keys, text }) }
    }

    pub(crate) fn are_stand_ins(&self) -> bool {
        self.stand_ins.is_some()
    }

    /// The order for the kernels of a call that has this scratch.
    pub(crate) fn order_in(&self, scratch: Scratch) -> Binding<'a> {
        let Some(StandIns { text: Some(text), .. }) = self.stand_ins else { return self.order };
        Binding::of_strings(hipprim_strings {
            offsets: IndexType::of::<u64>().at(scratch.at(text.offsets).cast()),
            bytes: scratch.bytes_at(text.bytes).cast(),
            bytes_len: (text.strings * text.string_bytes) as u64,
            rows: text.strings as u64,
            validity: NO_NULLS,
            is_descending: 0,
            known_equal: 0,
        })
    }

    /// Returns the keys to compare for one input. Its stand-ins start at place `first` of those that
    /// there is room for.
    ///
    /// # Safety
    ///
    /// `keys` must have the type that this was made for, and the call must be free to read them.
    /// `scratch` must have the layout that this is part of, with room for them all from `first` on.
    pub(crate) unsafe fn of(
        &self,
        call: &Call,
        scratch: Scratch,
        keys: Array,
        first: usize,
        length: Length,
    ) -> Result<Array> {
        let Some(StandIns { numbers, keys: slot, text }) = &self.stand_ins else { return Ok(keys) };
        let output = scratch.bytes_at(*slot).wrapping_byte_add(first * self.key_bytes);
        // Each string starts where the one before it ends, so none can be left out.
        let length = if text.is_some() { Length::exactly(keys.len) } else { length };
        for (place, mut params) in
            pieces(numbers, keys.address, keys.item_bytes).into_iter().enumerate()
        {
            (params.length, params.output, params.output_bytes) =
                (length.0, output, self.key_bytes as u32);
            if let Some(text) = text {
                params.text = hipprim_key_text {
                    piece: scratch
                        .bytes_at(text.bytes)
                        .wrapping_byte_add(place * PIECE_BYTES)
                        .cast(),
                    string_bytes: text.string_bytes as u64,
                    offsets: scratch.at(text.offsets),
                    first_string: first as u64,
                };
            }
            // SAFETY: each field lies within its key; the rest is passed on to the caller.
            unsafe { call.launch_each(&Binding::none(), PACK_FIELDS, keys.len, &params)? };
        }
        Ok(Array { address: output, len: keys.len, item_bytes: self.key_bytes })
    }
}

impl Call<'_> {
    /// Writes a byte for each derived key, which is not 0 if the key differs from the one before.
    ///
    /// # Safety
    ///
    /// `numbers` must describe `keys`. The call must be free to read those, and to write as many `marks`.
    pub(crate) unsafe fn mark_unequal(
        &self,
        numbers: &[Number],
        keys: Array,
        length: Length,
        marks: *mut c_void,
    ) -> Result<()> {
        for piece in pieces(numbers, keys.address, keys.item_bytes) {
            let params = hipprim_fields_params { length: length.0, output: marks, ..piece };
            // SAFETY: passed on to the caller.
            unsafe { self.launch_each(&Binding::none(), MARK_UNEQUAL, keys.len, &params)? };
        }
        Ok(())
    }
}

/// Shares a key's fields out among as few launches as can take them, but at least one.
fn pieces(numbers: &[Number], keys: *const c_void, key_bytes: usize) -> Vec<hipprim_fields_params> {
    // SAFETY: it holds only numbers and pointers.
    let blank: hipprim_fields_params = unsafe { mem::zeroed() };
    let (mut all, mut piece, mut bytes) =
        (Vec::new(), hipprim_fields_params { is_first: 1, ..blank }, 0);
    for field in fields_of(numbers, keys, key_bytes, NO_NULLS) {
        let own_bytes = field.bits as usize / 8;
        if bytes + own_bytes > PIECE_BYTES {
            all.push(mem::replace(&mut piece, blank));
            bytes = 0;
        }
        piece.fields[piece.field_count as usize] = field;
        piece.field_count += 1;
        bytes += own_bytes;
    }
    all.push(piece);
    all
}
