//! Runs one block on one CPU thread. Its threads are coroutines that switch at barriers and wave
//! operations.

use std::ffi::c_int;
use std::{ptr, thread};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::stacks::Stacks;
use crate::sys::abi::{hipprim_host_thread, hipprim_launch};

pub(super) type Body = unsafe extern "C" fn(*const hipprim_launch, *const hipprim_host_thread);

/// Whom a suspended thread waits for.
enum Waits {
    ForWave,
    ForBlock,
}

#[derive(Clone)]
#[repr(C, align(256))]
struct SharedChunk([u8; 256]);

pub(super) struct BlockRunner {
    stacks: Stacks,
    shared: Vec<SharedChunk>,
    wave_size: usize,
}

impl BlockRunner {
    pub(super) fn new(stacks: Stacks, shared_bytes: usize, wave_size: usize) -> Self {
        Self { stacks, shared: vec![SharedChunk([0; 256]); shared_bytes.div_ceil(256)], wave_size }
    }

    /// # Safety
    ///
    /// `body` must be a kernel that is sound for `launch`, with this runner's threads and memory.
    pub(super) unsafe fn run(&mut self, launch: *const hipprim_launch, body: Body, block: u64) {
        let wave_size = self.wave_size;
        let mut wave_slots = vec![[0u32; 2 * 64]; self.stacks.0.len().div_ceil(wave_size)];
        let (wave_slots, shared) = (wave_slots.as_mut_ptr(), self.shared.as_mut_ptr());
        let start = |(index, stack): (usize, DefaultStack)| {
            Coroutine::with_stack(stack, move |yielder: &Yielder<(), Waits>, ()| {
                let thread = hipprim_host_thread {
                    block,
                    index: index as u32,
                    shared: shared.cast(),
                    wave_slots: wave_slots.wrapping_add(index / wave_size).cast(),
                    scheduler: ptr::from_ref(yielder).cast_mut().cast(),
                    rendezvous: Some(rendezvous),
                    yield_cpu: Some(yield_cpu),
                };
                // SAFETY: the caller vouches for the kernel, and every coroutine ends before `run` does.
                unsafe { body(launch, &thread) }
            })
        };
        let mut threads: Vec<_> = self.stacks.0.drain(..).enumerate().map(start).collect();
        while threads.iter().any(|thread| !thread.done()) {
            threads.chunks_mut(wave_size).for_each(run_to_block_barrier);
        }
        self.stacks.0.extend(threads.into_iter().map(Coroutine::into_stack));
    }
}

/// Lanes make the same wave operations in the same order, so one turn each brings all to the next.
fn run_to_block_barrier(wave: &mut [Coroutine<(), Waits, ()>]) {
    let mut goes_on = true;
    while goes_on {
        goes_on = false;
        for lane in wave.iter_mut().filter(|lane| !lane.done()) {
            goes_on |= matches!(lane.resume(()), CoroutineResult::Yield(Waits::ForWave));
        }
    }
}

unsafe extern "C" fn rendezvous(thread: *const hipprim_host_thread, whole_block: c_int) {
    // SAFETY: the kernel passes back the struct that it was started with, whose yielder lives as
    // long as its coroutine. Coroutines always run to their end, so nothing unwinds through C++.
    let yielder = unsafe { &*(*thread).scheduler.cast::<Yielder<(), Waits>>() };
    yielder.suspend(if whole_block == 0 { Waits::ForWave } else { Waits::ForBlock });
}

extern "C" fn yield_cpu() {
    thread::yield_now();
}
