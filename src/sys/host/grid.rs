//! Spreads a launch's blocks over CPU threads.

use std::ffi::c_int;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::block::{BlockRunner, Body};
use super::stacks::Stacks;
use crate::sys::abi::hipprim_launch;

/// The code of a launch or an allocation that finds no memory.
pub(super) const OUT_OF_MEMORY: c_int = 2;

pub(super) static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Threads that launches may borrow beside their own, all launches together.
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

/// Runs a kernel's blocks. This is what `hipprim_launch::run_on_host` points to.
///
/// # Safety
///
/// `body` must be a kernel that is sound for `launch` and needs at most `shared_bytes`.
pub(crate) unsafe extern "C" fn run_grid(
    launch: *const hipprim_launch,
    body: Option<Body>,
    shared_bytes: usize,
    wave_size: usize,
) -> c_int {
    // SAFETY: the launcher passes on the reference that it was given.
    let grid = Grid { launch: unsafe { &*launch }, next_block: AtomicU64::new(0) };
    let threads = grid.launch.threads as usize;
    // A runner has all it needs before it claims a block, which others may then wait for.
    let (Some(body), Ok(stacks)) = (body, Stacks::wait_for(threads)) else {
        return OUT_OF_MEMORY;
    };

    let wanted = (grid.launch.blocks / BLOCKS_PER_THREAD) as usize;
    let helpers =
        SPARE_THREADS.update(Relaxed, Relaxed, |spare| spare.saturating_sub(wanted)).min(wanted);
    let run = |stacks| grid.run_blocks(BlockRunner::new(stacks, shared_bytes, wave_size), body);
    thread::scope(|scope| {
        for _ in 0..helpers {
            // A helper that cannot start leaves its share to the others.
            let _ =
                thread::Builder::new().spawn_scoped(scope, || Stacks::if_spare(threads).map(run));
        }
        run(stacks);
    });
    SPARE_THREADS.fetch_add(helpers, Relaxed);
    0
}
