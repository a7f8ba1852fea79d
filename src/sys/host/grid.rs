//! Spreads a launch's blocks over CPU threads.

use std::ffi::c_int;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::OUT_OF_MEMORY;
use super::block::{BlockRunner, Body};
use crate::sys::abi::hipprim_launch;

pub(super) static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Threads that launches may borrow beside their own. The limit is for all launches together,
/// because each thread maps a stack for every coroutine and a process has only so many mappings.
static SPARE_THREADS: LazyLock<AtomicUsize> = LazyLock::new(|| AtomicUsize::new(CORES.min(16) - 1));

/// Starting a thread costs about as much as this many blocks.
const BLOCKS_PER_THREAD: u64 = 4;

struct Grid<'a> {
    launch: &'a hipprim_launch,
    next_block: AtomicU64,
}

// SAFETY: kernels only read the launch and its arguments, and share out the memory behind them by
// block, as they do on a GPU.
unsafe impl Sync for Grid<'_> {}

impl Grid<'_> {
    fn run_blocks(&self, mut runner: BlockRunner, body: Body) {
        let claim = || {
            Some(self.next_block.fetch_add(1, Relaxed)).filter(|&block| block < self.launch.blocks)
        };
        while let Some(block) = claim() {
            // SAFETY: `run_grid`'s caller vouches for the launch and the body.
            unsafe { runner.run(self.launch, body, block) };
        }
    }
}

/// `hipprim_launch::run_on_host`.
///
/// # Safety
///
/// `body` must be a kernel that is sound for `launch` and needs at most `shared_bytes`.
pub(crate) unsafe extern "C" fn run_grid(
    launch: *const hipprim_launch,
    body: Option<Body>,
    shared_bytes: usize,
) -> c_int {
    // SAFETY: the launcher passes on the reference that it was given.
    let grid = Grid { launch: unsafe { &*launch }, next_block: AtomicU64::new(0) };
    let threads = grid.launch.threads;
    // A runner has all it needs before it claims a block, which others may then wait for.
    let (Some(body), Ok(runner)) = (body, BlockRunner::new(threads, shared_bytes)) else {
        return OUT_OF_MEMORY;
    };

    let wanted = (grid.launch.blocks / BLOCKS_PER_THREAD) as usize;
    let helpers =
        SPARE_THREADS.update(Relaxed, Relaxed, |spare| spare.saturating_sub(wanted)).min(wanted);
    thread::scope(|scope| {
        for _ in 0..helpers {
            // A helper that cannot start leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                BlockRunner::new(threads, shared_bytes).map(|runner| grid.run_blocks(runner, body))
            });
        }
        grid.run_blocks(runner, body);
    });
    SPARE_THREADS.fetch_add(helpers, Relaxed);
    0
}
