//! Checks of a call's arrays, and those arrays with their types erased.

use std::ffi::c_void;

use crate::error::{Error, Result};
use crate::runtime::call::Operand;
use crate::runtime::slice::Span;

/// Returns the length that all of `operands` have.
pub(crate) fn equal_lengths(operands: &[Operand]) -> Result<usize> {
    let (other, first) = operands[0];
    match operands.iter().find(|(_, span)| span.len != first.len) {
        Some(&(name, span)) => {
            Err(Error::LengthMismatch { name, len: span.len, other, other_len: first.len })
        }
        None => Ok(first.len),
    }
}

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
