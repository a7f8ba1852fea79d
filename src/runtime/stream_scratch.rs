//! The scratch that a stream keeps between calls.

use std::cell::Cell;
use std::ffi::c_void;

use super::block::Block;

/// The look-back is cleared before its statuses can wrap, however many kernels one call has.
pub(super) const MOST_STALE: u32 = 1 << 31;

pub(crate) struct StreamScratch {
    /// It may hold anything.
    pub(super) general: Block,
    /// Nothing else is written here, so a kernel can tell earlier ones' words by their status, and needs
    /// no launch to clear them.
    pub(super) look_back: Block,
    /// The greatest status in it. From `MOST_STALE` on, it may hold anything.
    pub(super) stale: Cell<u32>,
}

impl StreamScratch {
    pub(super) fn empty() -> Self {
        Self { general: Block::EMPTY, look_back: Block::EMPTY, stale: Cell::new(0) }
    }

    pub(crate) fn address(&self) -> *mut c_void {
        self.general.address
    }

    /// The words for the next kernel's look-back, and the status that its own two follow.
    pub(crate) fn next_look_back(&self) -> (*mut u64, u32) {
        (self.look_back.address.cast(), self.stale.replace(self.stale.get() + 2))
    }

    pub(super) fn bytes(&self) -> usize {
        self.general.bytes + self.look_back.bytes
    }

    pub(super) fn take_blocks(&mut self) -> [Block; 2] {
        [self.general.take(), self.look_back.take()]
    }
}
