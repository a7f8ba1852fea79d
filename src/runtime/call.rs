//! What every call does around its work: checks devices, and orders itself with other streams.

use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::atomic::Ordering;

use super::device::Device;
use super::driver::try_to;
use super::operand::Operand;
use super::slice::Span;
use super::stream::{Queue, Stream};
use crate::error::{Error, Result};
use crate::sys::abi::hipprim_faults;
use crate::sys::kernels::CodeObject;

/// Proof that the stream's device is current, and that its work may use the call's operands.
pub(crate) struct Call<'a> {
    /// The name of the one-line call, which errors give.
    name: &'static str,
    pub(super) queue: &'a Queue,
    pub(super) is_captured: bool,
}

impl Stream {
    /// Runs `work`, whose faults go to this thread and to the streams that own its outputs. With no
    /// operands it must queue nothing that a fault could spoil.
    pub(crate) fn call<T>(
        &self,
        name: &'static str,
        operands: &[Operand],
        work: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        let mut owners: Vec<&Queue> = Vec::new();
        for (name, span) in operands {
            let owner = &*span.stream.0;
            self.device().check_same(name, &owner.device)?;
            if owner.handle != self.as_raw() && !owners.iter().any(|&known| ptr::eq(known, owner)) {
                owners.push(owner);
            }
        }
        self.device().while_current(|| {
            let call = Call { name, queue: &self.0, is_captured: self.0.is_capturing()? };
            if operands.is_empty() {
                return work(&call);
            }
            if call.is_captured {
                operands.iter().for_each(|(_, span)| span.expose());
            }
            for owner in &owners {
                call.refuse_if_capturing("use another stream's buffer")?;
                owner.refuse_if_capturing("use another stream's buffer")?;
                self.0.wait_for(&owner.record(false)?)?;
                self.0.faults.inherit(&owner.faults.outstanding());
            }
            let result = self.0.faults.queueing(call.is_captured, || work(&call));
            // Every owner gets its turn, whatever has failed: some work may be queued.
            owners.iter().fold(result, |result, &owner| {
                let handed_back = hand_back(&self.0, owner);
                let is_output = |span: &Span| span.is_writable && ptr::eq(&*span.stream.0, owner);
                if operands.iter().any(|(_, span)| is_output(span)) {
                    owner.faults.inherit(&self.0.faults.outstanding());
                }
                result.and_then(|value| handed_back.map(|()| value))
            })
        })
    }
}

/// Makes `owner` wait for `user`, so that nothing it does later, such as a free, can overtake.
fn hand_back(user: &Queue, owner: &Queue) -> Result<()> {
    let ordered = user.record(false).and_then(|done| owner.wait_for(&done));
    if ordered.is_err() && user.wait().is_err() {
        owner.lost_track.store(true, Ordering::Relaxed);
    }
    ordered
}

impl Call<'_> {
    pub(crate) fn device(&self) -> &Device {
        &self.queue.device
    }

    /// Where a kernel reports what is wrong with `subject`, which is an operand or a functor.
    pub(crate) fn faults_of(&self, subject: &'static str) -> hipprim_faults {
        self.queue.faults.for_kernel(self.name, subject)
    }

    /// HIP's handle for a kernel on this call's device, which loads it if it has not yet.
    pub(crate) fn loaded_kernel(&self, name: &CStr, objects: &[CodeObject]) -> Result<*mut c_void> {
        self.device().loaded_code().kernel(name, objects, self.is_captured)
    }

    pub(super) fn refuse_if_capturing(&self, action: &'static str) -> Result<()> {
        if self.is_captured { Err(Error::Capturing { action }) } else { Ok(()) }
    }

    pub(crate) fn raw_stream(&self) -> *mut c_void {
        self.queue.handle
    }

    /// # Safety
    ///
    /// Both ranges must be valid until the stream has done the copy, and must not overlap.
    pub(crate) unsafe fn copy(
        &self,
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
    ) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: passed on to the caller.
        unsafe {
            try_to!("copy memory", self.device().driver(), copy(to, from, bytes, self.queue.handle))
        }
    }
}
