//! The life of a stream's memory: its buffers', and the scratch that it keeps between calls.

use std::ffi::c_void;
use std::sync::atomic::Ordering;

use super::block::Block;
use super::call::Call;
use super::pool::{empty_pools_of, lock, trim};
use super::stream::{Queue, Stream};
use crate::error::{Error, Result};

impl Stream {
    /// The bytes of scratch that the stream is keeping for its next call.
    pub fn scratch_bytes(&self) -> usize {
        lock(&self.0.scratch).bytes
    }

    /// Frees that scratch and all other memory that the stream keeps, once the work on it has finished.
    pub fn release_scratch(&self) -> Result<()> {
        self.device().while_current(|| {
            let mut scratch = lock(&self.0.scratch);
            if scratch.bytes > 0 {
                self.0.refuse_if_capturing("free memory")?;
            }
            // SAFETY: only this stream's work used it.
            unsafe { self.0.recycle(scratch.take()) };
            lock(&self.0.staging).clear();
            lock(&self.0.pool).shrink_to(0)
        })
    }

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

impl Call<'_> {
    /// Holds the stream's lock throughout, or two threads would interleave their passes over it.
    pub(crate) fn with_stream_scratch(
        &self,
        bytes: usize,
        work: impl FnOnce(*mut c_void) -> Result<()>,
    ) -> Result<()> {
        self.refuse_if_capturing("use the stream's scratch")?;
        let mut scratch = lock(&self.queue.scratch);
        if scratch.bytes < bytes {
            // SAFETY: only this stream's work used it.
            unsafe { self.queue.recycle(scratch.take()) };
            self.queue.trim_pool();
            let (block, source) = self.queue.allocate(bytes)?;
            // It may become a buffer later, so all of it must be written.
            if let Source::Runtime = source {
                // SAFETY: it is the new allocation, which no other work uses.
                if let Err(error) = unsafe { self.queue.clear(block.address, block.bytes) } {
                    // SAFETY: as above.
                    unsafe { self.queue.free_after_wait(block) };
                    return Err(error);
                }
            }
            *scratch = block;
        }
        work(scratch.address)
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
