//! The runtime's own streams.

use std::ffi::c_void;
use std::ptr;

use super::device::Device;
use super::driver::try_to;
use crate::error::{Error, Result};

/// The runtime's own stream, which does not keep itself alive.
#[derive(Clone, PartialEq)]
pub(super) struct RawStream {
    pub(super) device: Device,
    pub(super) handle: *mut c_void,
}

// SAFETY: the runtimes let any thread use a stream.
unsafe impl Send for RawStream {}
// SAFETY: as for `Send`.
unsafe impl Sync for RawStream {}

/// All but `once_idle` expect the stream's device to be current.
impl RawStream {
    pub(super) fn create(device: &Device) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        unsafe { try_to!("create a stream", device.driver(), stream_create(&mut handle))? };
        Ok(Self { device: device.clone(), handle })
    }

    /// # Safety
    ///
    /// The stream must be idle, and never be used again.
    pub(super) unsafe fn destroy(&self) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { try_to!("destroy a stream", self.device.driver(), stream_destroy(self.handle)) }
    }

    /// # Safety
    ///
    /// The range must be this device's memory, and stay allocated until the stream has cleared it.
    pub(super) unsafe fn clear(&self, address: *mut c_void, bytes: usize) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { try_to!("clear memory", self.device.driver(), clear(address, bytes, self.handle)) }
    }

    pub(super) fn is_capturing(&self) -> Result<bool> {
        let (driver, mut capturing) = (self.device.driver(), 0);
        // SAFETY: the stream is alive, and the pointer is to a local.
        unsafe {
            try_to!("query a stream", driver, stream_is_capturing(self.handle, &mut capturing))?
        };
        Ok(capturing != 0)
    }

    pub(super) fn refuse_if_capturing(&self, action: &'static str) -> Result<()> {
        if self.is_capturing()? { Err(Error::Capturing { action }) } else { Ok(()) }
    }

    pub(super) fn wait(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        unsafe {
            try_to!("finish a stream's work", self.device.driver(), stream_synchronize(self.handle))
        }
    }

    pub(super) fn wait_to_free(&self) -> Result<()> {
        self.refuse_if_capturing("free memory")?;
        self.wait()
    }

    /// Runs `free` once the stream is idle, with its device current. It is for `Drop`, which leaks
    /// whatever two tries cannot show to be unused.
    pub(super) fn once_idle(&self, free: impl FnOnce()) {
        let mut free = Some(free);
        for _ in 0..2 {
            if free.is_some() {
                let run = |()| free.take().map(|free| free());
                let _ = self.device.while_current(|| self.wait_to_free().map(run));
            }
        }
    }
}
