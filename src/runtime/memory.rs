//! The life of a stream's memory: where it comes from, and what becomes of it.

use std::sync::atomic::Ordering;

use super::block::Block;
use super::pool::{empty_pools_of, trim};
use super::stream::{Queue, Stream};
use crate::error::{Error, Result};
use crate::sys::lock::lock;

impl Stream {
    /// Sets how much memory of dropped buffers this stream keeps for its next ones. The streams of a
    /// device that have no bound of their own share one: an eighth of its memory.
    ///
    /// Within the bound, neither a drop nor an allocation of about the same size waits. Before any
    /// stream reports [`Error::OutOfMemory`], all that the device's streams keep is given back.
    pub fn keep_freed_memory(&self, bytes: usize) {
        lock(&self.0.pool).set_bound(bytes);
        self.0.trim_pool();
    }

    /// The bytes of dropped buffers that the stream is keeping.
    pub fn freed_memory_bytes(&self) -> usize {
        lock(&self.0.pool).bytes()
    }
}

/// Where an allocation came from.
pub(super) enum Source {
    /// The stream had kept it, so every byte of it has been written.
    Kept,
    Runtime,
}

impl Queue {
    /// No bytes give a null pointer. The device must be current.
    pub(super) fn allocate(&self, bytes: usize) -> Result<(Block, Source)> {
        if bytes == 0 {
            return Ok((Block::EMPTY, Source::Kept));
        }
        if let Some(kept) = lock(&self.pool).take(bytes) {
            return Ok((kept, Source::Kept));
        }
        let allocate = self.device.driver().calls.allocate;
        let fresh = match self.device.allocate_with(allocate, bytes) {
            Err(Error::OutOfMemory { .. }) => {
                empty_pools_of(&self.device)?;
                self.device.allocate_with(allocate, bytes)
            }
            other => other,
        };
        Ok((fresh?, Source::Runtime))
    }

    /// # Safety
    ///
    /// `block` came from `allocate` and is written all through, only hipprim's calls outside any graph have used it, and no
    /// more work will be queued on it.
    pub(super) unsafe fn recycle(&self, block: Block) {
        if block.bytes > 0 && !self.lost_track.load(Ordering::Relaxed) {
            // SAFETY: other streams' calls made this one wait for them.
            unsafe { lock(&self.pool).keep(block) };
        }
    }

    /// What cannot be freed now, as during a capture, stays until the next time.
    pub(super) fn trim_pool(&self) {
        let _ = trim(&self.pool);
    }

    /// For memory that work unknown to us may use. The runtime's free waits for the whole device.
    ///
    /// # Safety
    ///
    /// `block` came from `allocate`, and no more work will be queued on it.
    pub(super) unsafe fn free_after_wait(&self, block: Block) {
        if block.bytes > 0 && !self.lost_track.load(Ordering::Relaxed) {
            // SAFETY: other streams' calls made this one wait for them, and it is idle.
            self.once_idle(|| drop(unsafe { self.device.release(block.address) }));
        }
    }
}
