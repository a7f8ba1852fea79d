//! Long copies between pageable memory and a GPU. CUDA stages them on one thread, which is several times
//! slower than the link, so here each of a few threads has a pinned chunk of its own. HIP pins the memory
//! itself and copies from there, so by default its copies are left to it.

use std::ffi::c_void;
use std::sync::MutexGuard;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::Relaxed};
use std::{env, thread};

use hipprim_config::arch::Backend;

use super::block::PinnedBlock;
use super::call::Call;
use super::copy::Direction;
use super::slice::Span;
use crate::error::{Error, Result};
use crate::sys::lock::lock;

const CHUNK_BYTES: usize = 2 << 20;
const MOST_THREADS: usize = 8;

/// Below this, the threads and the first pinning cost more than they save.
const STAGED_FROM: usize = 32 << 20;

/// `setting` is that of `HIPPRIM_STAGING`.
fn is_staged(backend: Backend, setting: &str) -> Result<bool> {
    match setting.trim().to_ascii_lowercase().as_str() {
        "on" => Ok(true),
        "off" => Ok(false),
        "" => Ok(backend != Backend::Rocm),
        _ => Err(Error::BadStaging { value: setting.to_owned() }),
    }
}

impl Call<'_> {
    /// The stream's chunks, if staging so many bytes would be faster.
    pub(super) fn staging_for(
        &self,
        bytes: usize,
    ) -> Result<Option<MutexGuard<'_, Vec<PinnedBlock>>>> {
        let backend = self.device().backend();
        let setting = || env::var_os("HIPPRIM_STAGING").unwrap_or_default();
        if bytes < STAGED_FROM
            || backend == Backend::Host
            || !is_staged(backend, &setting().to_string_lossy())?
        {
            return Ok(None);
        }
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let mut chunks = lock(&self.queue.staging);
        while chunks.len() < threads {
            match PinnedBlock::new(self.device(), CHUNK_BYTES) {
                Err(Error::OutOfMemory { .. }) => break,
                chunk => chunks.push(chunk?),
            }
        }
        Ok((chunks.len() > 1).then_some(chunks))
    }

    /// # Safety
    ///
    /// As for `copy_and_wait`, and nothing else may use `chunks` until the stream has been waited for.
    pub(super) unsafe fn copy_staged(
        &self,
        chunks: &[PinnedBlock],
        direction: Direction,
        host: *mut c_void,
        device: &Span,
    ) -> Result<()> {
        let (host, next) = (AtomicPtr::new(host), AtomicUsize::new(0));
        let take_turns = |chunk: &PinnedBlock| {
            loop {
                let offset = next.fetch_add(CHUNK_BYTES, Relaxed);
                let bytes = device.bytes().saturating_sub(offset).min(CHUNK_BYTES);
                if bytes == 0 {
                    return Ok(());
                }
                // SAFETY: each stretch of both sides goes to one thread, which waits for its copy.
                unsafe {
                    let (host, device) =
                        (host.load(Relaxed).byte_add(offset), device.address.byte_add(offset));
                    if direction == Direction::Up {
                        chunk.address().copy_from_nonoverlapping(host, bytes);
                    }
                    self.copy_across(direction, chunk.address(), device, bytes)?;
                    self.queue.record(false)?.wait()?;
                    if direction == Direction::Down {
                        host.copy_from_nonoverlapping(chunk.address(), bytes);
                    }
                }
            }
        };
        thread::scope(|scope| {
            // A helper that cannot start leaves its share to the others.
            let start = |chunk| {
                let work = move || self.device().while_current(|| take_turns(chunk));
                thread::Builder::new().spawn_scoped(scope, work).ok()
            };
            let helpers: Vec<_> = chunks[1..].iter().filter_map(start).collect();
            let own = take_turns(&chunks[0]);
            helpers
                .into_iter()
                .try_for_each(|helper| helper.join().expect("a copy does not panic"))
                .and(own)
        })
    }
}

#[test]
fn hips_copies_are_left_to_it_unless_the_variable_says_otherwise() {
    assert_eq!(is_staged(Backend::Rocm, ""), Ok(false));
    assert_eq!(is_staged(Backend::Cuda, ""), Ok(true));
    assert_eq!(is_staged(Backend::Rocm, " On"), Ok(true));
    assert_eq!(is_staged(Backend::Cuda, "off"), Ok(false));
    assert_eq!(is_staged(Backend::Cuda, "1"), Err(Error::BadStaging { value: "1".into() }));
}
