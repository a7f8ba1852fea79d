//! Events: points in a stream's work.

use std::ffi::c_void;
use std::ptr;
use std::time::Duration;

use super::device::Device;
use super::driver::try_to;
use super::faults::Ticket;
use super::stream::{Queue, Stream};
use crate::error::Result;

/// A point in a stream's work, from [`Stream::record`]. It keeps that stream alive.
#[derive(Debug)]
pub struct Event {
    marker: Marker,
    /// HIP reads an event's stream whenever the event is waited for, even if it has been destroyed.
    stream: Stream,
}

/// The runtime's own event. It must not be used once its stream has gone.
#[derive(Debug)]
pub(super) struct Marker {
    device: Device,
    handle: *mut c_void,
    pub(super) covers: Ticket,
}

// SAFETY: the runtimes let any thread use an event, and ours are recorded only once.
unsafe impl Send for Marker {}
// SAFETY: as for `Send`.
unsafe impl Sync for Marker {}

impl Stream {
    /// Marks the end of the work queued so far.
    pub fn record(&self) -> Result<Event> {
        self.device().while_current(|| {
            self.0.refuse_if_capturing("record an event")?;
            Ok(Event { marker: self.0.record(true)?, stream: self.clone() })
        })
    }

    /// Makes the work queued from now on wait for `event`.
    pub fn wait(&self, event: &Event) -> Result<()> {
        self.device().check_same("event", event.stream.device())?;
        self.device().while_current(|| {
            self.0.refuse_if_capturing("wait for an event")?;
            event.stream.0.refuse_if_capturing("wait for an event")?;
            self.0.wait_for(&event.marker)?;
            self.0.faults.inherit(&event.stream.0.faults.outstanding());
            Ok(())
        })
    }
}

/// These expect the stream's device to be current: an event belongs to the one it was made on.
impl Queue {
    pub(super) fn record(&self, timed: bool) -> Result<Marker> {
        let (driver, mut handle) = (self.device.driver(), ptr::null_mut());
        // SAFETY: the pointer is to a local.
        unsafe { try_to!("create an event", driver, event_create(&mut handle, timed.into()))? };
        let marker = Marker { device: self.device.clone(), handle, covers: self.faults.ticket() };
        // SAFETY: both are alive.
        unsafe { try_to!("record an event", driver, event_record(handle, self.handle))? };
        Ok(marker)
    }

    pub(super) fn wait_for(&self, marker: &Marker) -> Result<()> {
        // SAFETY: both are alive, and a queued wait outlives its event's handle.
        unsafe {
            try_to!(
                "wait for an event",
                self.device.driver(),
                stream_wait(self.handle, marker.handle)
            )
        }
    }
}

impl Event {
    /// Waits until the stream has reached it, and returns the error for any bad data met so far.
    pub fn synchronize(&self) -> Result<()> {
        self.stream.device().while_current(|| {
            self.stream.0.refuse_if_capturing("wait for an event")?;
            self.marker.wait()?;
            self.stream.0.faults.settle(&self.stream.0, self.marker.covers)
        })
    }

    /// Waits for both events, and returns the device's time from `start` to this one, or zero if
    /// this one came first.
    pub fn elapsed_since(&self, start: &Event) -> Result<Duration> {
        let device = self.stream.device();
        device.check_same("start", start.stream.device())?;
        start.synchronize()?;
        self.synchronize()?;
        let (mut milliseconds, from, to) = (0.0, start.marker.handle, self.marker.handle);
        // SAFETY: both events and their streams are alive, and the pointer is to a local.
        device.while_current(|| unsafe {
            try_to!("time events", device.driver(), event_elapsed(&mut milliseconds, from, to))
        })?;
        Ok(Duration::try_from_secs_f32(milliseconds / 1e3).unwrap_or_default())
    }
}

impl Marker {
    /// Its device must be current.
    pub(super) fn wait(&self) -> Result<()> {
        // SAFETY: the event and its stream are alive.
        unsafe {
            try_to!("wait for an event", self.device.driver(), event_synchronize(self.handle))
        }
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        // SAFETY: this is the only handle.
        let _ = self.device.while_current(|| unsafe {
            try_to!("destroy an event", self.device.driver(), event_destroy(self.handle))
        });
    }
}
