//! Streams, and the life of the memory that belongs to them.

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, mem, ptr};

use super::driver::try_to;
use crate::{Device, Error, Result};

/// A queue of work on one device.
///
/// Calls return once their work is queued, and it runs in order. A clone is the same stream.
///
/// Each buffer belongs to the stream that made it. It may be used on any stream of that device:
/// the call waits for the buffer's stream, and makes that wait for it in turn.
#[derive(Clone)]
pub struct Stream(pub(super) Arc<Queue>);

pub(super) struct Queue {
    pub(super) device: Device,
    pub(super) handle: *mut c_void,
    is_owned: bool,
    scratch: Mutex<Allocation>,
    /// Set if another stream may still be using this one's memory, which then must never be freed.
    pub(super) lost_track: AtomicBool,
}

pub(super) struct Allocation {
    pub(super) address: *mut c_void,
    pub(super) bytes: usize,
}

impl Allocation {
    const EMPTY: Self = Self { address: ptr::null_mut(), bytes: 0 };
}

// SAFETY: the runtimes let any thread use a stream, and the scratch is behind a lock.
unsafe impl Send for Queue {}
// SAFETY: as for `Send`.
unsafe impl Sync for Queue {}

impl Device {
    /// A new stream, which does not synchronize with the runtime's null stream.
    ///
    /// It fails with [`Error::ArchNotBuilt`] if this build has no kernels for the device.
    pub fn stream(&self) -> Result<Stream> {
        self.check_built()?;
        self.while_current(|| {
            let mut handle = ptr::null_mut();
            // SAFETY: the pointer is to a local.
            unsafe { try_to!("create a stream", self.driver(), stream_create(&mut handle))? };
            Ok(Stream::new(self, handle, true))
        })
    }
}

impl Stream {
    fn new(device: &Device, handle: *mut c_void, is_owned: bool) -> Self {
        let scratch = Mutex::new(Allocation::EMPTY);
        Self(Arc::new(Queue {
            device: device.clone(),
            handle,
            is_owned,
            scratch,
            lost_track: AtomicBool::new(false),
        }))
    }

    /// Borrows a `hipStream_t` or `cudaStream_t`, which hipprim will not destroy. Null is the null
    /// stream, and the only handle for the host.
    ///
    /// # Safety
    ///
    /// `handle` must be a stream of `device`, other than the per-thread stream. It must outlive the
    /// result, its clones, and the buffers and views made from them.
    pub unsafe fn from_raw(device: &Device, handle: *mut c_void) -> Result<Self> {
        device.check_built()?;
        Ok(Self::new(device, handle, false))
    }

    /// The `hipStream_t` or `cudaStream_t`, for queueing your own work between hipprim's.
    ///
    /// If you capture a graph on it, keep every buffer that the graph uses alive, and otherwise
    /// unused, for as long as replays run.
    pub fn as_raw(&self) -> *mut c_void {
        self.0.handle
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// Waits until all the work queued so far has finished.
    pub fn synchronize(&self) -> Result<()> {
        self.device().while_current(|| {
            self.0.refuse_if_capturing("synchronize")?;
            self.0.wait()
        })
    }

    /// The bytes of scratch that the stream is keeping for its next call.
    pub fn scratch_bytes(&self) -> usize {
        self.0.lock_scratch().bytes
    }

    /// Frees that scratch, once the work that uses it has finished.
    pub fn release_scratch(&self) -> Result<()> {
        self.device().while_current(|| self.0.free_scratch(&mut self.0.lock_scratch()))
    }
}

/// All but `becomes_idle` and `free_quietly` expect the stream's device to be current.
impl Queue {
    /// Scratch holds nothing of value, so a panic elsewhere cannot have spoilt it.
    pub(super) fn lock_scratch(&self) -> MutexGuard<'_, Allocation> {
        self.scratch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn refuse_if_capturing(&self, action: &'static str) -> Result<()> {
        let mut capturing = 0;
        // SAFETY: the stream is alive, and the pointer is to a local.
        unsafe {
            try_to!(
                "query a stream",
                self.device.driver(),
                stream_is_capturing(self.handle, &mut capturing)
            )?
        };
        if capturing == 0 { Ok(()) } else { Err(Error::Capturing { action }) }
    }

    pub(super) fn wait(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        unsafe {
            try_to!("finish a stream's work", self.device.driver(), stream_synchronize(self.handle))
        }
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

    fn wait_to_free(&self) -> Result<()> {
        self.refuse_if_capturing("free memory")?;
        self.wait()
    }

    /// # Safety
    ///
    /// `address` came from `allocate`, the work on it has finished, and nothing will use it again.
    unsafe fn release(&self, address: *mut c_void) -> Result<()> {
        if self.lost_track.load(Ordering::Relaxed) {
            return Ok(());
        }
        // SAFETY: passed on to the caller.
        unsafe { try_to!("free memory", self.device.driver(), release(address)) }
    }

    pub(super) fn free_scratch(&self, scratch: &mut Allocation) -> Result<()> {
        if scratch.address.is_null() {
            return Ok(());
        }
        self.wait_to_free()?;
        // SAFETY: only this stream's work used it, and its only record is gone.
        unsafe { self.release(mem::replace(scratch, Allocation::EMPTY).address) }
    }

    /// For `Drop`, which leaks whatever two tries cannot show to be unused.
    fn becomes_idle(&self) -> bool {
        (0..2).any(|_| self.device.while_current(|| self.wait_to_free()).is_ok())
    }

    /// # Safety
    ///
    /// `address` came from `allocate`, and no more work will be queued on it.
    pub(super) unsafe fn free_quietly(&self, address: *mut c_void) {
        if !address.is_null() && self.becomes_idle() {
            // SAFETY: other streams' calls made this one wait for them, and it is idle. Freeing
            // needs no current device.
            let _ = unsafe { self.release(address) };
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: this is the last handle, so no call can take the scratch.
        unsafe { self.free_quietly(self.lock_scratch().address) };
        // HIP does not promise that a destroyed stream finishes its work, which other streams may await.
        if self.is_owned && self.becomes_idle() {
            // SAFETY: the stream is ours, and idle.
            let _ = unsafe {
                try_to!("destroy a stream", self.device.driver(), stream_destroy(self.handle))
            };
        }
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream({:p} on {})", self.as_raw(), self.device())
    }
}
