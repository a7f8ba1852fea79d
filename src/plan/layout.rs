//! Temp-storage layouts. One layout serves both the size query and the run.

use std::fmt;

/// The scratch that a call needs, and how it is shared out.
///
/// For fixed types, options and architecture, the size never shrinks as the length grows, so
/// scratch for the largest input serves all. Sizes and part names may change between releases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(super) size: usize,
    pub(super) alignment: usize,
    pub(super) parts: Vec<Part>,
    pub(super) look_back_words: usize,
}

/// One array in a [`Layout`]. Parts that are never needed at the same time may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// A word or two for what the array holds.
    pub name: &'static str,
    /// Bytes from the start of the scratch.
    pub offset: usize,
    /// The array's size in bytes.
    pub size: usize,
}

impl Layout {
    /// The bytes of scratch that the call needs.
    pub fn size(&self) -> usize {
        self.size
    }

    /// What the scratch's address must be a multiple of. Any whole [`Buffer`](crate::Buffer) will do.
    pub fn alignment(&self) -> usize {
        self.alignment
    }

    /// The parts that are not empty.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes, aligned to {}", self.size, self.alignment)?;
        self.parts.iter().try_for_each(|part| {
            write!(f, "\n  {:<14} {:>12} bytes at {}", part.name, part.size, part.offset)
        })
    }
}
