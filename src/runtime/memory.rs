//! The life of a stream's memory: its buffers', and the scratch that it keeps between calls.

use std::ffi::c_void;
use std::sync::atomic::Ordering;

use super::block::Block;
use super::call::Call;
use super::pool::{empty_pools_of, lock};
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

    /// Sets how much memory of dropped buffers the stream keeps for its next ones: 256 MiB at first.
    ///
    /// Within that bound, neither a drop nor an allocation of about the same size waits. Before any
    /// stream reports [`Error::OutOfMemory`], all that the device's streams keep is given back.
    pub fn keep_freed_memory(&self, bytes: usize) {
        lock(&self.0.pool).bound = bytes;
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
            *scratch = self.queue.allocate(bytes)?;
            // NVIDIA's initcheck does not see bulk stores, so it would take our reads for faults.
            // SAFETY: it is the new allocation, which is freed only after a wait.
            unsafe { self.queue.clear(scratch.address, scratch.bytes)? };
        }
        work(scratch.address)
    }
}

impl Queue {
    /// The memory may hold anything. No bytes give a null pointer. The device must be current.
    pub(super) fn allocate(&self, bytes: usize) -> Result<Block> {
        if bytes == 0 {
            return Ok(Block::EMPTY);
        }
        if let Some(kept) = lock(&self.pool).take(bytes) {
            return Ok(kept);
        }
        let allocate = self.device.driver().calls.allocate;
        match self.device.allocate_with(allocate, bytes) {
            Err(Error::OutOfMemory { .. }) => {
                empty_pools_of(&self.device)?;
                self.device.allocate_with(allocate, bytes)
            }
            other => other,
        }
    }

    /// # Safety
    ///
    /// `block` came from `allocate`, only hipprim's calls outside any graph have used it, and no
    /// more work will be queued on it.
    pub(super) unsafe fn recycle(&self, block: Block) {
        if block.bytes > 0 && !self.lost_track.load(Ordering::Relaxed) {
            // SAFETY: other streams' calls made this one wait for them.
            unsafe { lock(&self.pool).keep(block) };
        }
    }

    /// What cannot be freed now, as during a capture, stays until the next time.
    pub(super) fn trim_pool(&self) {
        let mut pool = lock(&self.pool);
        let bound = pool.bound;
        if pool.bytes() > bound {
            let _ = self.device.while_current(|| pool.shrink_to(bound));
        }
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
