//! The runtime's own allocations.

use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use super::device::Device;
use super::driver::try_to;
use crate::error::{Error, Result};

/// One allocation of the runtime's. It may be larger than what it is used for.
pub(super) struct Block {
    pub(super) address: *mut c_void,
    pub(super) bytes: usize,
}

// SAFETY: it is only an address, which any thread may free.
unsafe impl Send for Block {}
// SAFETY: as for `Send`.
unsafe impl Sync for Block {}

impl Block {
    pub(super) const EMPTY: Self = Self { address: ptr::null_mut(), bytes: 0 };

    pub(super) fn take(&mut self) -> Self {
        mem::replace(self, Self::EMPTY)
    }
}

/// Its owner must see that no copy is in flight when it is dropped.
pub(super) struct PinnedBlock {
    device: Device,
    block: Block,
}

impl PinnedBlock {
    /// `device` must be current. The memory may hold anything.
    pub(super) fn new(device: &Device, bytes: usize) -> Result<Self> {
        let block = device.allocate_with(device.driver().calls.allocate_pinned, bytes).map_err(
            |error| match error {
                Error::OutOfMemory { .. } => {
                    Error::OutOfMemory { device: "pinned host memory".into(), bytes }
                }
                other => other,
            },
        )?;
        Ok(Self { device: device.clone(), block })
    }

    pub(super) fn address(&self) -> *mut c_void {
        self.block.address
    }
}

impl Drop for PinnedBlock {
    fn drop(&mut self) {
        // SAFETY: this is its only record.
        let _ = self.device.while_current(|| unsafe {
            try_to!("free memory", self.device.driver(), release_pinned(self.block.address))
        });
    }
}

type Allocate = Option<unsafe extern "C" fn(*mut *mut c_void, usize) -> c_int>;

/// These expect the device to be current.
impl Device {
    pub(super) fn allocate_with(&self, allocate: Allocate, bytes: usize) -> Result<Block> {
        let (driver, mut address) = (self.driver(), ptr::null_mut());
        // SAFETY: the pointer is to a local.
        let code = unsafe { allocate.expect("a runtime has every call")(&mut address, bytes) };
        if code == driver.calls.out_of_memory || (code == 0 && address.is_null()) {
            return Err(Error::OutOfMemory { device: self.to_string(), bytes });
        }
        driver.check("allocate", code).map(|()| Block { address, bytes })
    }

    /// # Safety
    ///
    /// `address` is that of a block, the work on it has finished, and nothing will use it again.
    pub(super) unsafe fn release(&self, address: *mut c_void) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { try_to!("free memory", self.driver(), release(address)) }
    }
}
