//! The freed memory that a stream keeps for its next allocations.
//!
//! Reuse needs no wait: whatever the stream does next comes after the work on the old buffer, and
//! other streams' calls have made it wait for them.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::block::Block;
use super::device::Device;
use super::raw_stream::RawStream;
use crate::error::{Error, Result};
use crate::sys::lock::lock;

/// Every stream's pool, so that none sits on memory while another needs it.
static POOLS: Mutex<Vec<(Device, Weak<Mutex<Pool>>)>> = Mutex::new(Vec::new());

/// Counts the blocks that any pool has been given, which tells their ages apart.
static CLOCK: AtomicU64 = AtomicU64::new(0);

/// What the pools of `device` may hold together, unless they have bounds of their own.
fn shared_bound(device: &Device) -> usize {
    (device.memory_bytes() / 8) as usize
}

fn pools_of(device: &Device) -> Vec<Arc<Mutex<Pool>>> {
    let all = lock(&POOLS);
    all.iter().filter(|(own, _)| own == device).filter_map(|(_, pool)| pool.upgrade()).collect()
}

/// A stream empties its pool before it ends, so one that holds memory has a live stream.
pub(super) struct Pool {
    stream: RawStream,
    /// Each has the time at which it was kept. The oldest comes first.
    blocks: VecDeque<(u64, Block)>,
    bytes: usize,
    own_bound: Option<usize>,
}

impl Pool {
    pub(super) fn new(stream: RawStream) -> Arc<Mutex<Self>> {
        let device = stream.device.clone();
        let pool = Arc::new(Mutex::new(Self {
            stream,
            blocks: VecDeque::new(),
            bytes: 0,
            own_bound: None,
        }));
        let mut all = lock(&POOLS);
        all.retain(|(_, other)| other.strong_count() > 0);
        all.push((device, Arc::downgrade(&pool)));
        pool
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn set_bound(&mut self, bytes: usize) {
        self.shared_bytes().inspect(|shared| _ = shared.fetch_sub(self.bytes, Ordering::Relaxed));
        self.own_bound = Some(bytes);
    }

    /// The total that this pool counts towards, if it has no bound of its own.
    fn shared_bytes(&self) -> Option<&'static AtomicUsize> {
        self.own_bound.is_none().then(|| self.stream.device.kept_bytes())
    }

    fn set_bytes(&mut self, bytes: usize) {
        let change = bytes.wrapping_sub(self.bytes);
        self.shared_bytes().inspect(|shared| _ = shared.fetch_add(change, Ordering::Relaxed));
        self.bytes = bytes;
    }

    /// One of the latest blocks that would waste at most a fifth.
    pub(super) fn take(&mut self, bytes: usize) -> Option<Block> {
        const LOOKED_AT: usize = 256;
        let fits =
            |(_, block): &(u64, Block)| block.bytes >= bytes && block.bytes - bytes <= bytes / 4;
        let from_end = self.blocks.iter().rev().take(LOOKED_AT).position(fits)?;
        let (_, block) = self.blocks.remove(self.blocks.len() - 1 - from_end)?;
        self.set_bytes(self.bytes - block.bytes);
        Some(block)
    }

    /// # Safety
    ///
    /// The block is this stream's, and all work on it is ordered before what the stream does next.
    pub(super) unsafe fn keep(&mut self, block: Block) {
        self.set_bytes(self.bytes + block.bytes);
        // One that can never fit goes first, and does not push out those that do.
        if block.bytes > self.own_bound.unwrap_or(shared_bound(&self.stream.device)) {
            self.blocks.push_front((0, block))
        } else {
            self.blocks.push_back((CLOCK.fetch_add(1, Ordering::Relaxed) + 1, block))
        }
    }

    /// Frees the oldest blocks until at most `bytes` are left. The stream's device must be current.
    pub(super) fn shrink_to(&mut self, bytes: usize) -> Result<()> {
        if self.bytes > bytes {
            self.stream.wait_to_free()?;
        }
        while self.bytes > bytes
            && let Some((_, block)) = self.blocks.pop_front()
        {
            self.set_bytes(self.bytes - block.bytes);
            // SAFETY: the work on it has finished, and its only record is gone.
            unsafe { self.stream.device.release(block.address)? };
        }
        Ok(())
    }

    /// Leaks what it holds.
    pub(super) fn forget(&mut self) {
        self.blocks.clear();
        self.set_bytes(0);
    }
}

/// Frees the oldest blocks beyond the bound that `pool` is under. Under the shared bound they may be
/// other streams', or one that has fallen idle would leave no room for those that work.
pub(super) fn trim(pool: &Mutex<Pool>) -> Result<()> {
    let mut own = lock(pool);
    let device = own.stream.device.clone();
    if let Some(bound) = own.own_bound {
        return if own.bytes > bound {
            device.while_current(|| own.shrink_to(bound))
        } else {
            Ok(())
        };
    }
    drop(own);
    let excess =
        || device.kept_bytes().load(Ordering::Relaxed).saturating_sub(shared_bound(&device));
    if excess() == 0 {
        return Ok(());
    }
    let mut pools = pools_of(&device);
    pools.sort_by_cached_key(|pool| lock(pool).blocks.front().map(|&(time, _)| time));
    device.while_current(|| {
        pools.iter().try_for_each(|pool| {
            let mut pool = lock(pool);
            let left = pool.bytes.saturating_sub(pool.shared_bytes().map_or(0, |_| excess()));
            unless_capturing(pool.shrink_to(left))
        })
    })
}

/// Empties the pools of `device`, which must be current.
pub(super) fn empty_pools_of(device: &Device) -> Result<()> {
    pools_of(device).iter().try_for_each(|pool| unless_capturing(lock(pool).shrink_to(0)))
}

/// A stream that is capturing a graph cannot free anything, so it keeps what it has.
fn unless_capturing(freed: Result<()>) -> Result<()> {
    if let Err(Error::Capturing { .. }) = freed { Ok(()) } else { freed }
}
