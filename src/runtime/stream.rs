//! Streams.

use std::ffi::c_void;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use super::block::PinnedBlock;
use super::device::Device;
use super::faults::Log;
use super::pool::Pool;
use super::raw_stream::RawStream;
use super::stream_scratch::StreamScratch;
use crate::error::Result;
use crate::sys::lock::lock;

/// A queue of work on one device.
///
/// Calls return once their work is queued, and it runs in order. A clone is the same stream.
///
/// Each buffer belongs to the stream that made it. It may be used on any stream of that device:
/// the call waits for the buffer's stream, and makes that wait for it in turn.
#[derive(Clone)]
pub struct Stream(pub(super) Arc<Queue>);

/// A stream, and the memory that it keeps. Its locks are taken in the order of its fields.
pub(super) struct Queue {
    raw: RawStream,
    is_owned: bool,
    pub(super) faults: Arc<Log>,
    pub(super) scratch: Mutex<StreamScratch>,
    pub(super) staging: Mutex<Vec<PinnedBlock>>,
    pub(super) pool: Arc<Mutex<Pool>>,
    /// Set if another stream may still be using this one's memory, which then must never be freed.
    pub(super) lost_track: AtomicBool,
}

impl std::ops::Deref for Queue {
    type Target = RawStream;

    fn deref(&self) -> &RawStream {
        &self.raw
    }
}

impl Device {
    /// A new stream, which does not synchronize with the runtime's null stream.
    ///
    /// It fails with [`Error::ArchNotBuilt`](crate::Error::ArchNotBuilt) if this build has no kernels
    /// for the device.
    pub fn stream(&self) -> Result<Stream> {
        self.check_built()?;
        self.while_current(|| {
            let raw = RawStream::create(self)?;
            // SAFETY: the stream is new, so it is idle, and after a failure nothing else has it.
            Stream::new(raw.clone(), true).inspect_err(|_| drop(unsafe { raw.destroy() }))
        })
    }
}

impl Stream {
    /// Its device must be current.
    fn new(raw: RawStream, is_owned: bool) -> Result<Self> {
        Ok(Self(Arc::new(Queue {
            faults: Log::of(&raw, is_owned)?,
            pool: Pool::new(raw.clone()),
            raw,
            is_owned,
            scratch: Mutex::new(StreamScratch::empty()),
            staging: Mutex::default(),
            lost_track: AtomicBool::new(false),
        })))
    }

    /// Borrows a `hipStream_t` or `cudaStream_t`, which hipprim will not destroy. Null is the null
    /// stream. All that wrap one handle share its faults, so a later one can wait for an earlier one's.
    ///
    /// # Safety
    ///
    /// `handle` must be a stream of `device`, other than the per-thread stream. It must outlive the
    /// result, its clones, and the buffers and views made from them.
    pub unsafe fn from_raw(device: &Device, handle: *mut c_void) -> Result<Self> {
        device.check_built()?;
        device.while_current(|| Self::new(RawStream { device: device.clone(), handle }, false))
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
    ///
    /// Like every wait, it returns the error for any bad data that a kernel has met.
    pub fn synchronize(&self) -> Result<()> {
        self.device().while_current(|| {
            self.0.refuse_if_capturing("synchronize")?;
            self.0.taking_faults(|| self.0.wait())
        })
    }
}

impl Queue {
    /// Runs `wait`, which must wait for all the work queued so far, and returns that work's fault.
    pub(super) fn taking_faults(&self, wait: impl FnOnce() -> Result<()>) -> Result<()> {
        let covered = self.faults.ticket();
        wait()?;
        self.faults.settle(self, covered)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        for block in lock(&self.scratch).take_blocks() {
            // SAFETY: only this stream's work used it.
            unsafe { self.recycle(block) };
        }
        let mut pool = lock(&self.pool);
        // HIP does not promise that a destroyed stream finishes its work, which other streams may await.
        if self.is_owned || pool.bytes() > 0 {
            self.once_idle(|| {
                // A free that fails must not keep the others from their turn.
                for _ in 0..2 {
                    let _ = pool.shrink_to(0);
                }
                if self.is_owned {
                    self.faults.close(self);
                    // SAFETY: it is idle, and its pool is locked until it is empty.
                    let _ = unsafe { self.destroy() };
                }
            });
        }
        pool.forget();
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream({:p} on {})", self.as_raw(), self.device())
    }
}
