//! The life of a stream's memory: its buffers', and the scratch that it keeps between calls.

use std::ffi::c_void;
use std::sync::atomic::Ordering;
use std::sync::{MutexGuard, PoisonError};
use std::{mem, ptr};

use super::Call;
use super::driver::try_to;
use super::stream::Queue;
use crate::{Error, Result, Stream};

pub(super) struct Allocation {
    pub(super) address: *mut c_void,
    bytes: usize,
}

impl Allocation {
    pub(super) const EMPTY: Self = Self { address: ptr::null_mut(), bytes: 0 };
}

impl Stream {
    /// The bytes of scratch that the stream is keeping for its next call.
    pub fn scratch_bytes(&self) -> usize {
        self.0.lock_scratch().bytes
    }

    /// Frees that scratch, once the work that uses it has finished.
    pub fn release_scratch(&self) -> Result<()> {
        self.device().while_current(|| self.0.free_scratch(&mut self.0.lock_scratch()))
    }
}

impl Call<'_> {
    /// Holds the stream's lock throughout, or two threads would interleave their passes over it.
    pub(crate) fn with_stream_scratch(
        &self,
        bytes: usize,
        work: impl FnOnce(*mut c_void) -> Result<()>,
    ) -> Result<()> {
        self.0.refuse_if_capturing("use the stream's scratch")?;
        let mut scratch = self.0.lock_scratch();
        if scratch.bytes < bytes {
            self.0.free_scratch(&mut scratch)?;
            *scratch = Allocation { address: self.0.allocate(bytes)?, bytes };
            // NVIDIA's initcheck does not see bulk stores, so it would take our reads for faults.
            // SAFETY: it is the new allocation, which is freed only after a wait.
            unsafe { self.0.clear(scratch.address, bytes)? };
        }
        work(scratch.address)
    }
}

/// These expect the stream's device to be current, but for `free_quietly`.
impl Queue {
    /// Scratch holds nothing of value, so a panic elsewhere cannot have spoilt it.
    pub(super) fn lock_scratch(&self) -> MutexGuard<'_, Allocation> {
        self.scratch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The memory may hold anything. No bytes give a null pointer.
    pub(super) fn allocate(&self, bytes: usize) -> Result<*mut c_void> {
        let (driver, mut address) = (self.device.driver(), ptr::null_mut());
        if bytes == 0 {
            return Ok(address);
        }
        let out_of_memory = || Error::OutOfMemory { device: self.device.to_string(), bytes };
        // SAFETY: the pointer is to a local.
        match unsafe { try_to!("allocate", driver, allocate(&mut address, bytes)) } {
            Err(Error::Runtime { code, .. }) if code == driver.calls.out_of_memory => {
                Err(out_of_memory())
            }
            Ok(()) if address.is_null() => Err(out_of_memory()),
            other => other.map(|()| address),
        }
    }

    /// # Safety
    ///
    /// The range must be this device's memory, and stay allocated until the stream has cleared it.
    pub(super) unsafe fn clear(&self, address: *mut c_void, bytes: usize) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { try_to!("clear memory", self.device.driver(), clear(address, bytes, self.handle)) }
    }

    /// # Safety
    ///
    /// `address` came from `allocate`, the work on it has finished, and nothing will use it again.
    pub(super) unsafe fn release(&self, address: *mut c_void) -> Result<()> {
        if address.is_null() || self.lost_track.load(Ordering::Relaxed) {
            return Ok(());
        }
        // SAFETY: passed on to the caller.
        unsafe { try_to!("free memory", self.device.driver(), release(address)) }
    }

    fn free_scratch(&self, scratch: &mut Allocation) -> Result<()> {
        if scratch.address.is_null() {
            return Ok(());
        }
        self.wait_to_free()?;
        // SAFETY: only this stream's work used it, and its only record is gone.
        unsafe { self.release(mem::replace(scratch, Allocation::EMPTY).address) }
    }

    /// # Safety
    ///
    /// `address` came from `allocate`, and no more work will be queued on it.
    pub(super) unsafe fn free_quietly(&self, address: *mut c_void) {
        if !address.is_null() {
            // SAFETY: other streams' calls made this one wait for them, and it is idle.
            self.once_idle(|| drop(unsafe { self.release(address) }));
        }
    }
}
