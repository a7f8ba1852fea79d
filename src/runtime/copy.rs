//! Copies between the host and a device, and within a device.

use std::ffi::c_void;

use bytemuck::Pod;

use super::call::Call;
use super::operand::equal_lengths;
use super::slice::{DeviceSlice, Span};
use super::stream::Stream;
use crate::error::{Error, Result};

/// Which way a copy between the host and a device goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Up,
    Down,
}

impl Call<'_> {
    /// # Safety
    ///
    /// Both sides must have `bytes`, and be valid until the stream has done the copy.
    pub(super) unsafe fn copy_across(
        &self,
        direction: Direction,
        host: *mut c_void,
        device: *mut c_void,
        bytes: usize,
    ) -> Result<()> {
        let (to, from) = if direction == Direction::Up { (device, host) } else { (host, device) };
        // SAFETY: passed on to the caller.
        unsafe { self.copy(to, from, bytes) }
    }

    /// A copy that borrows host memory must not outlive the borrow, so a failed wait is tried
    /// again. A stream that fails twice has been stopped by a fault, and runs nothing more.
    ///
    /// # Safety
    ///
    /// `host` must have as many bytes as `device`, and the side that is written be borrowed mutably.
    pub(super) unsafe fn copy_and_wait(
        &self,
        direction: Direction,
        host: *mut c_void,
        device: &Span,
    ) -> Result<()> {
        // The staging is locked until the wait below has shown it to be free again.
        let staging = self.staging_for(device.bytes())?;
        // SAFETY: the copy has ended before this returns, on every path.
        let copied = unsafe {
            match &staging {
                Some(chunks) => self.copy_staged(chunks, direction, host, device),
                None => self.copy_across(direction, host, device.address, device.bytes()),
            }
        };
        let waited = self.queue.wait();
        if waited.is_err() {
            let _ = self.queue.wait();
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
        self.call("copy", &operands, |call| unsafe {
            call.copy(output.span().address, source.address(), source.span().bytes())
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
        unsafe { self.copy_with_host(Direction::Down, items.as_mut_ptr().cast(), items.len()) }
    }

    /// Overwrites the items from a slice of the same length.
    pub fn copy_from_host(&mut self, items: &[T]) -> Result<()> {
        // SAFETY: `items` is borrowed for the whole copy.
        unsafe { self.copy_with_host(Direction::Up, items.as_ptr().cast_mut().cast(), items.len()) }
    }

    /// # Safety
    ///
    /// `host` must have `host_len` items, and the side that is written be borrowed mutably.
    unsafe fn copy_with_host(
        &self,
        direction: Direction,
        host: *mut c_void,
        host_len: usize,
    ) -> Result<()> {
        if host_len != self.len() {
            return Err(Error::LengthMismatch {
                name: "items",
                len: host_len,
                other: "self",
                other_len: self.len(),
            });
        }
        self.stream().call("copy", &[], |call| {
            call.refuse_if_capturing("copy to or from the host")?;
            // SAFETY: both sides have this many bytes.
            let copy = || unsafe { call.copy_and_wait(direction, host, self.span()) };
            if direction == Direction::Down { call.queue.taking_faults(copy) } else { copy() }
        })
    }
}
