//! The arrays that a call uses.

use super::slice::Span;
use crate::error::{Error, Result};

/// An array that a call uses, with its name for errors.
pub(crate) type Operand<'a> = (&'static str, &'a Span);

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
