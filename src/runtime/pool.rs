//! The freed memory that a stream keeps for its next allocations.
//!
//! Reuse needs no wait: whatever the stream does next comes after the work on the old buffer, and
//! other streams' calls have made it wait for them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::block::Block;
use super::device::Device;
use super::raw_stream::RawStream;
use crate::error::{Error, Result};

const DEFAULT_BOUND: usize = 256 << 20;

/// Every stream's, so that none sits on memory while another runs out.
static POOLS: Mutex<Vec<Weak<Mutex<Pool>>>> = Mutex::new(Vec::new());

/// What these locks guard is whole at any moment, so a panic elsewhere cannot have spoilt it.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A stream empties its pool before it ends, so one that holds memory has a live stream.
pub(super) struct Pool {
    stream: RawStream,
    /// The oldest first.
    blocks: VecDeque<Block>,
    bytes: usize,
    pub(super) bound: usize,
}

impl Pool {
    pub(super) fn new(stream: RawStream) -> Arc<Mutex<Self>> {
        let pool = Arc::new(Mutex::new(Self {
            stream,
            blocks: VecDeque::new(),
            bytes: 0,
            bound: DEFAULT_BOUND,
        }));
        let mut all = lock(&POOLS);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&pool));
        pool
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// One of the latest blocks that would waste at most a fifth.
    pub(super) fn take(&mut self, bytes: usize) -> Option<Block> {
        const LOOKED_AT: usize = 256;
        let fits = |block: &Block| block.bytes >= bytes && block.bytes - bytes <= bytes / 4;
        let from_end = self.blocks.iter().rev().take(LOOKED_AT).position(fits)?;
        let block = self.blocks.remove(self.blocks.len() - 1 - from_end)?;
        self.bytes -= block.bytes;
        Some(block)
    }

    /// # Safety
    ///
    /// The block is this stream's, and all work on it is ordered before what the stream does next.
    pub(super) unsafe fn keep(&mut self, block: Block) {
        self.bytes += block.bytes;
        // One that can never fit goes first, and does not push out those that do.
        if block.bytes > self.bound {
            self.blocks.push_front(block)
        } else {
            self.blocks.push_back(block)
        }
    }

    /// Frees the oldest blocks until at most `bytes` are left. The stream's device must be current.
    pub(super) fn shrink_to(&mut self, bytes: usize) -> Result<()> {
        if self.bytes > bytes {
            self.stream.wait_to_free()?;
        }
        while self.bytes > bytes
            && let Some(block) = self.blocks.pop_front()
        {
            self.bytes -= block.bytes;
            // SAFETY: the work on it has finished, and its only record is gone.
            unsafe { self.stream.device.release(block.address)? };
        }
        Ok(())
    }

    /// Leaks what it holds.
    pub(super) fn forget(&mut self) {
        self.blocks.clear();
        self.bytes = 0;
    }
}

/// Empties the pools of `device`, which must be current, but for those of capturing streams.
pub(super) fn empty_pools_of(device: &Device) -> Result<()> {
    let pools: Vec<_> = lock(&POOLS).iter().filter_map(Weak::upgrade).collect();
    for pool in pools {
        let mut pool = lock(&pool);
        if pool.stream.device == *device {
            match pool.shrink_to(0) {
                Err(Error::Capturing { .. }) => {}
                emptied => emptied?,
            }
        }
    }
    Ok(())
}
