//! Which threads a stream owes a fault to, and whose work its waits must look at.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::{mem, ptr};

use super::record::{Record, Stretch};
use crate::error::Result;
use crate::runtime::device::Device;
use crate::runtime::raw_stream::RawStream;
use crate::sys::lock::lock;

/// A point in a stream's work. A wait for one ticket is a wait for all earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::runtime) struct Ticket(u64);

/// Work whose fault a stream's waits return: its own, or another's whose outputs it has used.
#[derive(Clone)]
struct Watch {
    record: Arc<Record>,
    stretch: Arc<Stretch>,
    /// On the watching stream.
    until: Ticket,
}

/// A thread that has queued work since its last wait.
#[derive(Default)]
struct Caller {
    until: Ticket,
    owed: Option<Watch>,
}

pub(in crate::runtime) struct Log {
    pub(super) record: Arc<Record>,
    state: Mutex<State>,
}

struct State {
    latest: Ticket,
    waited_for: Ticket,
    own_stretch: Arc<Stretch>,
    inherited: Vec<Watch>,
    callers: HashMap<ThreadId, Caller>,
}

/// What another stream takes on when it waits for this one's work.
#[derive(Default)]
pub(in crate::runtime) struct Outstanding(Vec<Watch>);

impl Log {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let record = Arc::new(Record::new(device)?);
        let state = State {
            latest: Ticket(0),
            waited_for: Ticket(0),
            own_stretch: record.stretch(),
            inherited: Vec::new(),
            callers: HashMap::new(),
        };
        Ok(Self { record, state: Mutex::new(state) })
    }

    /// Runs `work`, which queues something. The thread is noted first, because another thread's wait
    /// may find the fault before `work` returns.
    pub(in crate::runtime) fn queueing<T>(&self, is_captured: bool, work: impl FnOnce() -> T) -> T {
        self.record.is_in_graph.fetch_or(is_captured, Relaxed);
        lock(&self.state).callers.entry(thread::current().id()).or_default();
        let result = work();
        lock(&self.state).next_ticket();
        result
    }

    /// A wait that starts after this call covers the ticket.
    pub(in crate::runtime) fn ticket(&self) -> Ticket {
        lock(&self.state).latest
    }

    /// The work that nobody has waited for, and the faults that this thread has yet to get.
    pub(in crate::runtime) fn outstanding(&self) -> Outstanding {
        let state = lock(&self.state);
        let mut watches = state.inherited.clone();
        if state.waited_for < state.latest || self.record.is_in_graph.load(Relaxed) {
            watches.extend([state.own_stretch.clone(), self.record.stretch()].map(|s| self.own(s)));
        }
        match state.callers.get(&thread::current().id()) {
            Some(caller) => watches.extend(caller.owed.clone()),
            None => watches.retain(|watch| watch.stretch.get().is_none()),
        }
        Outstanding(watches)
    }

    /// The stream must already have been made to wait for that work.
    pub(in crate::runtime) fn inherit(&self, work: &Outstanding) {
        let mut state = lock(&self.state);
        let until = state.next_ticket();
        for watch in work.0.iter().filter(|watch| !Arc::ptr_eq(&watch.record, &self.record)) {
            match state.inherited.iter_mut().find(|old| Arc::ptr_eq(&old.stretch, &watch.stretch)) {
                Some(old) => old.until = until,
                None => state.inherited.push(Watch { until, ..watch.clone() }),
            }
        }
    }

    /// Follows a wait for `covered` on `stream`, whose device must be current. Returns the fault
    /// that this thread is owed.
    pub(in crate::runtime) fn settle(&self, stream: &RawStream, covered: Ticket) -> Result<()> {
        let inherited = lock(&self.state).inherited.clone();
        inherited.iter().try_for_each(|watch| watch.record.read(stream))?;
        self.record.read(stream)?;

        let (thread, mut state) = (thread::current().id(), lock(&self.state));
        state.callers.entry(thread).or_default();
        state.waited_for = state.waited_for.max(covered);
        // The other streams' work came first, and its faults may have caused this stream's.
        for watch in mem::take(&mut state.inherited) {
            if !self.share_out(&mut state, &watch) && watch.until > covered {
                state.inherited.push(watch);
            }
        }
        let next_stretch = self.record.stretch();
        let own = self.own(state.own_stretch.clone());
        if self.share_out(&mut state, &own) {
            state.own_stretch = next_stretch;
        }

        let Caller { until, owed } = state.callers.remove(&thread).unwrap_or_default();
        if until > covered {
            state.callers.insert(thread, Caller { until, owed: None });
        }
        let fault = owed.as_ref().and_then(|watch| watch.stretch.get());
        fault.map_or(Ok(()), |fault| Err(fault.error.clone()))
    }

    fn own(&self, stretch: Arc<Stretch>) -> Watch {
        Watch { record: self.record.clone(), stretch, until: Ticket(0) }
    }

    /// If the work has a fault, owes it to each caller that has not had it from this stream.
    fn share_out(&self, state: &mut State, watch: &Watch) -> bool {
        let Some(fault) = watch.stretch.get() else { return false };
        let mut given_to = lock(&fault.given_to);
        for (&thread, caller) in &mut state.callers {
            let receiver = (thread, ptr::from_ref(self).addr());
            if !given_to.contains(&receiver) {
                given_to.push(receiver);
                caller.owed.get_or_insert_with(|| watch.clone());
            }
        }
        true
    }
}

impl State {
    /// For what this thread has just queued.
    fn next_ticket(&mut self) -> Ticket {
        self.latest.0 += 1;
        self.callers.entry(thread::current().id()).or_default().until = self.latest;
        self.latest
    }
}
