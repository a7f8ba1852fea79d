//! What every call does around its work: checks devices, and orders itself with other streams.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::Ordering;

use super::Span;
use super::driver::try_to;
use super::stream::Queue;
use crate::kernels::Kernel;
use crate::sys::abi::hipprim_launch;
use crate::{Device, Error, Result, Stream};

/// An array that a call uses, with its name for errors.
pub(crate) type Operand<'a> = (&'static str, &'a Span);

/// Returns the length that all of `operands` have.
pub(crate) fn equal_lengths(operands: &[Operand]) -> Result<usize> {
    let (other, first) = operands[0];
    match operands.iter().find(|(_, span)| span.len != first.len) {
        Some(&(name, span)) => {
            Err(Error::LengthMismatch { name, len: span.len, other, other_len: first.len })
        }
        None => Ok(first.len),
    }
}

/// Proof that the stream's device is current, and that its work may use the call's operands.
pub(crate) struct Call<'a>(pub(super) &'a Queue);

impl Stream {
    pub(crate) fn call<T>(
        &self,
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
            for owner in &owners {
                [&*self.0, owner].iter().try_for_each(|queue| {
                    queue.refuse_if_capturing("use another stream's buffer")
                })?;
                self.0.wait_for(&owner.record(false)?)?;
            }
            let result = work(&Call(&self.0));
            // Every owner gets its turn, whatever has failed: some work may be queued.
            owners.iter().fold(result, |result, owner| {
                let handed_back = hand_back(&self.0, owner);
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
        &self.0.device
    }

    /// `functors` are the launch's `functor` and `extra`.
    ///
    /// # Safety
    ///
    /// `kernel` must be built for this device and take these arguments, and the grid and the memory
    /// that they describe must be as it expects.
    pub(crate) unsafe fn launch<P>(
        &self,
        kernel: &Kernel,
        blocks: usize,
        threads: u32,
        params: &P,
        functors: [*const c_void; 2],
    ) -> Result<()> {
        if blocks == 0 {
            return Ok(());
        }
        let launch = hipprim_launch {
            stream: self.0.handle,
            blocks: blocks as u64,
            threads,
            params: ptr::from_ref(params).cast(),
            functor: functors[0],
            extra: functors[1],
            #[cfg(feature = "host")]
            run_on_host: Some(crate::sys::host::run_grid),
            #[cfg(not(feature = "host"))]
            run_on_host: None,
        };
        // SAFETY: passed on to the caller. The launcher copies its arguments before it returns.
        self.device().driver().check("launch a kernel", unsafe { (kernel.launch)(&launch) })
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
            try_to!("copy memory", self.device().driver(), copy(to, from, bytes, self.0.handle))
        }
    }
}
