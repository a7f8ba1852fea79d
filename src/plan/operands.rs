//! Checks of a call's arrays, and those arrays with their types erased.

use std::ffi::c_void;

use crate::error::{Error, Result};
use crate::runtime::operand::Operand;
use crate::runtime::slice::Span;
use crate::sys::abi::hipprim_moved_items;

pub(crate) fn check_one_item(&(name, span): &Operand) -> Result<()> {
    if span.len == 1 { Ok(()) } else { Err(Error::NotOneItem { name, len: span.len }) }
}

/// A bare array: an operand, or part of the scratch.
#[derive(Clone, Copy)]
pub(crate) struct Array {
    pub(crate) address: *mut c_void,
    pub(crate) len: usize,
    pub(crate) item_bytes: usize,
}

impl From<&Span> for Array {
    fn from(span: &Span) -> Self {
        Self { address: span.address, len: span.len, item_bytes: span.item_bytes }
    }
}

/// How a kernel that knows no types moves an item.
#[derive(Clone, Copy)]
pub(crate) struct Words {
    pub(crate) word_bytes: u32,
    pub(crate) words_per_item: usize,
}

impl Words {
    /// The widest that divide the size and all the addresses.
    pub(crate) fn of(item_bytes: usize, addresses: &[*mut c_void]) -> Self {
        let shift = addresses
            .iter()
            .fold(item_bytes | 16, |bits, address| bits | address.addr())
            .trailing_zeros();
        Self { word_bytes: 1 << shift, words_per_item: item_bytes >> shift }
    }
}

/// Lets a kernel copy some of `items` to `output`, as far as they fit.
pub(crate) fn moved_items(items: &Span, output: &Span) -> hipprim_moved_items {
    let words = Words::of(items.item_bytes, &[items.address, output.address]);
    hipprim_moved_items {
        items: items.address,
        output: output.address,
        room: output.len as u64,
        word_bytes: words.word_bytes,
        words_per_item: words.words_per_item as u32,
    }
}

/// Kernels count the words of a whole tile in 32 bits.
pub(crate) const MAX_TILED_ITEM_BYTES: usize = 128 << 10;

pub(crate) fn check_item_size(name: &'static str, bytes: usize, most: usize) -> Result<()> {
    if bytes <= most { Ok(()) } else { Err(Error::ItemTooLarge { name, bytes, most }) }
}

/// Checks an array whose length follows from `other` in some way.
pub(crate) fn check_len(
    &(name, span): &Operand,
    other: &'static str,
    other_len: usize,
) -> Result<()> {
    if span.len == other_len {
        Ok(())
    } else {
        Err(Error::LengthMismatch { name, len: span.len, other, other_len })
    }
}
