//! Temp-storage layouts. One layout serves both the size query and the run.

use std::fmt;

use crate::runtime::ALLOCATION_ALIGNMENT;

/// The scratch that a call needs, and how it is shared out.
///
/// For fixed types, options and architecture, the size never shrinks as the length grows, so
/// scratch for the largest input serves all. Sizes and part names may change between releases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    size: usize,
    alignment: usize,
    parts: Vec<Part>,
}

/// One array in a [`Layout`]. Parts that are never needed at the same time may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// What it holds.
    pub name: &'static str,
    /// Bytes from the start of the scratch.
    pub offset: usize,
    /// Bytes.
    pub size: usize,
}

impl Layout {
    /// Bytes of scratch.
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

/// The builders take and return `None` for a size that overflows.
impl Layout {
    fn empty() -> Self {
        Self { size: 0, alignment: 1, parts: Vec::new() }
    }

    /// An array that starts on a cache line of its own.
    pub(crate) fn array(name: &'static str, count: usize, item_bytes: usize) -> Option<Self> {
        Self::aligned(name, count, item_bytes, ALLOCATION_ALIGNMENT)
    }

    pub(crate) fn aligned(
        name: &'static str,
        count: usize,
        item_bytes: usize,
        alignment: usize,
    ) -> Option<Self> {
        Some(match addressable(count.checked_mul(item_bytes))? {
            0 => Self::empty(),
            size => Self { size, alignment, parts: vec![Part { name, offset: 0, size }] },
        })
    }

    /// Each after the one before.
    pub(crate) fn sequence(members: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        members.into_iter().try_fold(Self::empty(), |whole, member| {
            let member = member?;
            let offset = whole.size.checked_next_multiple_of(member.alignment)?;
            whole.with(member, offset)
        })
    }

    /// All in the same place.
    pub(crate) fn union(members: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        members.into_iter().try_fold(Self::empty(), |whole, member| whole.with(member?, 0))
    }

    fn with(mut self, member: Self, offset: usize) -> Option<Self> {
        self.size = self.size.max(addressable(offset.checked_add(member.size))?);
        self.alignment = self.alignment.max(member.alignment);
        self.parts
            .extend(member.parts.iter().map(|part| Part { offset: offset + part.offset, ..*part }));
        Some(self)
    }
}

fn addressable(size: Option<usize>) -> Option<usize> {
    size.filter(|&size| isize::try_from(size).is_ok())
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes, aligned to {}", self.size, self.alignment)?;
        self.parts.iter().try_for_each(|part| {
            write!(f, "\n  {:<14} {:>12} bytes at {}", part.name, part.size, part.offset)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_and_unions_nest() {
        let part = Layout::aligned;
        let either = Layout::union([
            part("b", 5, 4, 16),
            Layout::sequence([part("c", 3, 1, 1), part("d", 1, 8, 8)]),
        ]);
        let layout = Layout::sequence([
            part("a", 1, 1, 1),
            part("nothing", 0, 8, 256),
            either,
            part("e", 1, 2, 2),
        ])
        .unwrap();
        let places: Vec<_> =
            layout.parts().iter().map(|part| (part.name, part.offset, part.size)).collect();
        assert_eq!(places, [("a", 0, 1), ("b", 16, 20), ("c", 16, 3), ("d", 24, 8), ("e", 36, 2)]);
        assert_eq!((layout.size(), layout.alignment()), (38, 16));
    }

    #[test]
    fn a_sum_that_overflows_is_refused() {
        let half = || Layout::array("half", 1 << 62, 1);
        assert!(Layout::union([half(), half()]).is_some());
        assert!(Layout::sequence([half(), half()]).is_none());
    }
}
