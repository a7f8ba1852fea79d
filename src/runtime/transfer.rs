//! Copies between the host and a device, and within a device.

use std::ffi::c_void;

use bytemuck::Pod;

use super::{Call, equal_lengths};
use crate::{DeviceSlice, Error, Result, Stream};

impl Call<'_> {
    /// A copy that borrows host memory must not outlive the borrow, so a failed wait is tried
    /// again. A stream that fails twice has been stopped by a fault, and runs nothing more.
    ///
    /// # Safety
    ///
    /// Both ranges must be valid until this returns.
    pub(super) unsafe fn copy_and_wait(
        &self,
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the copy has ended before this returns, on every path.
        let copied = unsafe { self.copy(to, from, bytes) };
        let waited = self.0.wait();
        if waited.is_err() {
            let _ = self.0.wait();
        }
        copied.and(waited)
    }
}

impl Stream {
    /// Queues a copy within the device. The two must have equal lengths.
    pub fn copy<T: Pod>(&self, source: &DeviceSlice<T>, output: &mut DeviceSlice<T>) -> Result<()> {
        let operands = [("source", source.span()), ("output", output.span())];
        equal_lengths(&operands)?;
        // SAFETY: the sizes are equal, the borrows rule out overlap, and buffers outlive their work.
        self.call(&operands, |call| unsafe {
            call.copy(output.span().address, source.as_ptr(), source.span().bytes())
        })
    }
}

/// These run on the slice's own stream, and have finished when they return.
impl<T: Pod> DeviceSlice<T> {
    /// Downloads the items, once the work queued on them has finished.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let out_of_memory =
            |()| Error::OutOfMemory { device: "host".into(), bytes: self.span().bytes() };
        let mut items = bytemuck::allocation::try_zeroed_vec(self.len()).map_err(out_of_memory)?;
        self.copy_to_host(&mut items)?;
        Ok(items)
    }

    /// Downloads the items into a slice of the same length.
    pub fn copy_to_host(&self, items: &mut [T]) -> Result<()> {
        // SAFETY: `items` is borrowed for the whole copy.
        unsafe { self.copy_with_host(items.len(), items.as_mut_ptr().cast(), self.as_ptr()) }
    }

    /// Overwrites the items from a slice of the same length.
    pub fn copy_from_host(&mut self, items: &[T]) -> Result<()> {
        // SAFETY: `items` is borrowed for the whole copy.
        unsafe { self.copy_with_host(items.len(), self.span().address, items.as_ptr().cast()) }
    }

    /// # Safety
    ///
    /// One of `to` and `from` must be this slice, and the other `host_len` items.
    unsafe fn copy_with_host(
        &self,
        host_len: usize,
        to: *mut c_void,
        from: *const c_void,
    ) -> Result<()> {
        if host_len != self.len() {
            return Err(Error::LengthMismatch {
                name: "items",
                len: host_len,
                other: "self",
                other_len: self.len(),
            });
        }
        self.stream().call(&[], |call| {
            call.0.refuse_if_capturing("copy to or from the host")?;
            // SAFETY: both sides have this many bytes.
            unsafe { call.copy_and_wait(to, from, self.span().bytes()) }
        })
    }
}
