//! Bad data that a kernel has met, on its way to the waits that must return it.
//!
//! Kernels write a stream's first fault into its record. A wait reads the records of all the work
//! that it has waited for, and the stream's log decides which threads get the error.

mod log;
mod record;
mod report;

use std::sync::{Arc, Mutex};

use super::raw_stream::RawStream;
use crate::error::Result;
use crate::sys::abi::hipprim_faults;
use crate::sys::lock::lock;

pub(super) use self::log::{Log, Ticket};

/// A borrowed stream may be wrapped again and again, so its log is found by its handle.
static LOGS: Mutex<Vec<(RawStream, Arc<Log>)>> = Mutex::new(Vec::new());

impl Log {
    /// The log of `stream`, whose device must be current. A stream that `is_new` may have the
    /// handle of one that has been destroyed, and must not get that one's faults.
    pub(super) fn of(stream: &RawStream, is_new: bool) -> Result<Arc<Self>> {
        let mut logs = lock(&LOGS);
        match logs.iter().position(|(known, _)| known == stream) {
            Some(place) if is_new => drop(logs.swap_remove(place)),
            Some(place) => return Ok(logs[place].1.clone()),
            None => {}
        }
        let log = Arc::new(Self::new(&stream.device)?);
        logs.push((stream.clone(), log.clone()));
        Ok(log)
    }

    /// Where a kernel of the call `name` reports what is wrong with `subject`.
    pub(super) fn for_kernel(&self, name: &'static str, subject: &'static str) -> hipprim_faults {
        self.record.for_site(report::site_number(name, subject))
    }

    /// For a stream that is idle, and about to be destroyed.
    pub(super) fn close(&self, stream: &RawStream) {
        lock(&LOGS).retain(|(known, _)| known != stream);
        self.record.retire(stream);
    }
}
