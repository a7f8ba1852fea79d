//! Events: points in a stream's work.

use std::ffi::c_void;
use std::ptr;
use std::time::Duration;

use super::driver::try_to;
use super::stream::Queue;
use crate::{Device, Result, Stream};

/// A point in a stream's work, from [`Stream::record`].
#[derive(Debug)]
pub struct Event {
    device: Device,
    handle: *mut c_void,
}

// SAFETY: the runtimes let any thread use an event, and ours are recorded only once.
unsafe impl Send for Event {}
// SAFETY: as for `Send`.
unsafe impl Sync for Event {}

impl Stream {
    /// Marks the end of the work queued so far.
    pub fn record(&self) -> Result<Event> {
        self.device().while_current(|| {
            self.0.refuse_if_capturing("record an event")?;
            self.0.record(true)
        })
    }

    /// Makes the work queued from now on wait for `event`.
    pub fn wait(&self, event: &Event) -> Result<()> {
        self.device().check_same("event", &event.device)?;
        self.device().while_current(|| {
            self.0.refuse_if_capturing("wait for an event")?;
            self.0.wait_for(event)
        })
    }
}

/// These expect the stream's device to be current: an event belongs to the one it was made on.
impl Queue {
    pub(super) fn record(&self, timed: bool) -> Result<Event> {
        let (driver, mut handle) = (self.device.driver(), ptr::null_mut());
        // SAFETY: the pointer is to a local.
        unsafe { try_to!("create an event", driver, event_create(&mut handle, timed.into()))? };
        let event = Event { device: self.device.clone(), handle };
        // SAFETY: both are alive.
        unsafe { try_to!("record an event", driver, event_record(handle, self.handle))? };
        Ok(event)
    }

    pub(super) fn wait_for(&self, event: &Event) -> Result<()> {
        // SAFETY: both are alive, and a queued wait outlives its event's handle.
        unsafe {
            try_to!(
                "wait for an event",
                self.device.driver(),
                stream_wait(self.handle, event.handle)
            )
        }
    }
}

impl Event {
    /// Waits until the stream has reached it.
    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the event is alive.
        self.device.while_current(|| unsafe {
            try_to!("wait for an event", self.device.driver(), event_synchronize(self.handle))
        })
    }

    /// Waits for both events, and returns the device's time from `start` to this one, or zero if
    /// this one came first.
    pub fn elapsed_since(&self, start: &Event) -> Result<Duration> {
        self.device.check_same("start", &start.device)?;
        start.synchronize()?;
        self.synchronize()?;
        let mut milliseconds = 0.0;
        // SAFETY: both events are alive, and the pointer is to a local.
        self.device.while_current(|| unsafe {
            try_to!(
                "time events",
                self.device.driver(),
                event_elapsed(&mut milliseconds, start.handle, self.handle)
            )
        })?;
        Ok(Duration::try_from_secs_f32(milliseconds / 1e3).unwrap_or_default())
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: this is the only handle.
        let _ = unsafe {
            try_to!("destroy an event", self.device.driver(), event_destroy(self.handle))
        };
    }
}
