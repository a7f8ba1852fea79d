//! The coroutines' stacks. Each takes two of the process's few mappings, and system calls to make,
//! so all launches share a bounded pool.

use std::io;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::sys::lock::lock;
use corosensei::stack::DefaultStack;

/// A Rust functor may take 120 KiB, and its kernel several copies of each item. Pages that are never
/// touched cost nothing.
const STACK_BYTES: usize = 512 << 10;

/// The largest block needs this many. With these made first, any later launch can run if it waits,
/// so none fails in the middle of a sort.
const LEAST_STACKS: usize = 1024;
const MOST_STACKS: usize = 4096;

struct Pool {
    idle: Vec<DefaultStack>,
    made: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { idle: Vec::new(), made: 0 });
static RETURNED: Condvar = Condvar::new();

/// Held while waiting, so that a return wakes one launch and not hundreds.
static TURN: Mutex<()> = Mutex::new(());

impl Pool {
    fn grow_to(&mut self, made: usize) -> io::Result<()> {
        while self.made < made {
            self.idle.push(DefaultStack::new(STACK_BYTES)?);
            self.made += 1;
        }
        Ok(())
    }

    fn take(&mut self, count: usize) -> Option<Stacks> {
        let needed = self.made + count.saturating_sub(self.idle.len());
        (needed <= MOST_STACKS && self.grow_to(needed).is_ok())
            .then(|| Stacks(self.idle.split_off(self.idle.len() - count)))
    }
}

/// One block's stacks, which go back to the pool when dropped.
pub(super) struct Stacks(pub(super) Vec<DefaultStack>);

impl Stacks {
    pub(super) fn wait_for(count: usize) -> io::Result<Self> {
        let (_turn, mut pool) = (lock(&TURN), lock(&POOL));
        pool.grow_to(LEAST_STACKS)?;
        loop {
            if let Some(stacks) = pool.take(count) {
                return Ok(stacks);
            }
            pool = RETURNED.wait(pool).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub(super) fn if_spare(count: usize) -> Option<Self> {
        lock(&POOL).take(count)
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        lock(&POOL).idle.append(&mut self.0);
        RETURNED.notify_one();
    }
}
