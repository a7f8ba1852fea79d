//! Shares out a call's scratch.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

use super::layout::{Layout, Part};
use crate::error::{Error, Result};
use crate::runtime::stream_scratch::StreamScratch;
use crate::sys::alignment::ALLOCATION_ALIGNMENT;

/// Memory that has been checked against the call's [`Layout`].
#[derive(Clone, Copy)]
pub(crate) enum Scratch<'a> {
    Callers(*mut c_void),
    Streams(&'a StreamScratch),
}

/// Where an array of `T` lies in the scratch.
#[derive(Clone, Copy)]
pub(crate) struct Slot<T = ()> {
    /// None if it is empty.
    offset: Option<usize>,
    item: PhantomData<T>,
}

impl Scratch<'_> {
    /// Null if the array is empty.
    pub(crate) fn at<T>(self, slot: Slot<T>) -> *mut T {
        let base = match self {
            Self::Callers(address) => address,
            Self::Streams(own) => own.address(),
        };
        slot.offset.map_or(ptr::null_mut(), |offset| base.wrapping_byte_add(offset).cast())
    }

    /// The address of an array whose items may have any type.
    pub(crate) fn bytes_at(self, slot: Slot) -> *mut c_void {
        self.at(slot).cast()
    }
}

/// Puts each array after the one before. Sizes saturate, and `finish` refuses them then.
pub(crate) struct LayoutBuilder {
    layout: Layout,
    next: usize,
}

impl LayoutBuilder {
    pub(crate) fn new() -> Self {
        Self {
            layout: Layout { size: 0, alignment: 1, parts: Vec::new(), look_back_words: 0 },
            next: 0,
        }
    }

    /// The layout of a call of `len` items, and what `lay_out` has made on the way.
    pub(crate) fn build<T>(
        len: usize,
        lay_out: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Layout, T)> {
        let mut parts = Self::new();
        let slots = lay_out(&mut parts)?;
        Ok((parts.finish(len)?, slots))
    }

    /// Bookkeeping, with no gap after other words.
    pub(crate) fn words(&mut self, name: &'static str, count: usize) -> Slot<u64> {
        self.place(name, count.saturating_mul(8), 8)
    }

    /// The words of a look-back, which a stream keeps apart from the rest of its scratch.
    pub(crate) fn look_back(&mut self, count: usize) -> Slot<u64> {
        self.layout.look_back_words = self.layout.look_back_words.max(count);
        self.words("look-back", count)
    }

    /// Items that start on a cache line of their own.
    pub(crate) fn array(&mut self, name: &'static str, count: usize, item_bytes: usize) -> Slot {
        self.place(name, count.saturating_mul(item_bytes), ALLOCATION_ALIGNMENT)
    }

    /// Lays out the arrays of one step, whose room is free again for those that come later.
    pub(crate) fn temporary<T>(&mut self, lay_out: impl FnOnce(&mut Self) -> T) -> T {
        let next = self.next;
        let slots = lay_out(self);
        self.next = next;
        slots
    }

    /// `len` is the call's, for the error.
    pub(crate) fn finish(self, len: usize) -> Result<Layout> {
        isize::try_from(self.layout.size)
            .map(|_| self.layout)
            .map_err(|_| Error::SizeOverflow { len })
    }

    fn place<T>(&mut self, name: &'static str, size: usize, alignment: usize) -> Slot<T> {
        if size == 0 {
            return Slot { offset: None, item: PhantomData };
        }
        let offset = self.next.checked_next_multiple_of(alignment).unwrap_or(usize::MAX);
        self.next = offset.saturating_add(size);
        self.layout.size = self.layout.size.max(self.next);
        self.layout.alignment = self.layout.alignment.max(alignment);
        self.layout.parts.push(Part { name, offset, size });
        Slot { offset: Some(offset), item: PhantomData }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_follow_each_other_and_temporary_ones_share_room() {
        let mut parts = LayoutBuilder::new();
        let (first, nothing) = (parts.words("a", 1), parts.array("nothing", 0, 8));
        let long = parts.temporary(|parts| parts.array("b", 5, 4));
        let last = parts.temporary(|parts| parts.words("c", 2));
        let layout = parts.finish(0).unwrap();
        assert_eq!((layout.size(), layout.alignment()), (276, 256));
        let places: Vec<_> =
            layout.parts().iter().map(|part| (part.name, part.offset, part.size)).collect();
        assert_eq!(places, [("a", 0, 8), ("b", 256, 20), ("c", 8, 16)]);
        assert!(layout.to_string().starts_with("276 bytes, aligned to 256\n  a "));

        let scratch = Scratch::Callers(ptr::without_provenance_mut(1024));
        assert_eq!([first, last].map(|slot| scratch.at(slot).addr()), [1024, 1032]);
        assert_eq!([long, nothing].map(|slot| scratch.bytes_at(slot).addr()), [1280, 0]);
    }

    #[test]
    fn a_size_that_overflows_is_refused() {
        let fits = |counts: &[usize]| {
            let mut parts = LayoutBuilder::new();
            counts.iter().for_each(|&count| _ = parts.array("part", count, 2));
            parts.finish(0).is_ok()
        };
        assert!(
            fits(&[1 << 61]) && !fits(&[1 << 61; 2]) && !fits(&[1 << 63]) && !fits(&[1 << 62; 3])
        );
    }
}
