//! Host memory that a GPU copies to and from without the CPU.

use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::slice;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::{fmt, mem};

use bytemuck::Pod;

use super::block::PinnedBlock;
use super::buffer::bytes_for;
use super::copy::Direction;
use super::event::Marker;
use super::faults::Ticket;
use super::operand::equal_lengths;
use super::slice::{DeviceSlice, Span};
use super::stream::Stream;
use crate::error::Result;
use crate::sys::alignment::ALLOCATION_ALIGNMENT;
use crate::sys::lock::lock;

/// An array in host memory whose copies run at the link's full speed, and don't wait.
///
/// Reading or writing its items first waits for its copies. So does dropping it, and if it is
/// forgotten its memory stays valid for ever.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (mut host, mut keys) = (stream.pinned_zeros::<u32>(3)?, stream.zeros(3)?);
/// host.as_mut_slice()?.copy_from_slice(&[3, 1, 2]);
///
/// keys.copy_from_pinned(&host, ..)?;
/// hipprim::merge_sort(&stream, &mut keys)?;
/// keys.copy_to_pinned(&mut host, ..)?;
/// assert_eq!(host.as_slice()?, [1, 2, 3]); // the only wait
/// # Ok::<(), hipprim::Error>(())
/// ```
pub struct PinnedBuffer<T> {
    /// Before the span, whose stream must outlive a marker.
    in_flight: Mutex<InFlight>,
    memory: Option<PinnedBlock>,
    span: Span,
    items: PhantomData<T>,
}

/// Any stream's copy is ordered before what the buffer's own stream does next.
enum InFlight {
    Nothing,
    Until(Marker),
    /// Anything that its stream has been given.
    Unknown,
    /// The same for ever, as a graph can be replayed.
    InGraph,
}

impl Stream {
    /// A new pinned buffer of `len` zeroed items. Pinning is slow, so make it once and reuse it.
    pub fn pinned_zeros<T: Pod>(&self, len: usize) -> Result<PinnedBuffer<T>> {
        let bytes = bytes_for::<T>(len)?;
        self.call("allocate", &[], |call| {
            call.refuse_if_capturing("allocate")?;
            // Even an empty Rust slice needs an aligned address.
            let memory = PinnedBlock::new(self.device(), bytes.max(ALLOCATION_ALIGNMENT))?;
            // SAFETY: it is the new allocation.
            unsafe { memory.address().write_bytes(0, bytes) };
            let span = Span::foreign::<T>(self, memory.address(), len);
            Ok(PinnedBuffer {
                in_flight: Mutex::new(InFlight::Nothing),
                memory: Some(memory),
                span,
                items: PhantomData,
            })
        })
    }
}

impl<T> PinnedBuffer<T> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.span.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items, once the copies queued so far have finished. Like every wait, it returns the error
    /// for any bad data that a kernel has met.
    pub fn as_slice(&self) -> Result<&[T]> {
        self.wait()?;
        // SAFETY: they are initialised, and a copy that writes them needs a mutable borrow.
        Ok(unsafe { slice::from_raw_parts(self.span.address.cast(), self.len()) })
    }

    /// Waits for the copies that use the items, and then lends them for writing.
    pub fn as_mut_slice(&mut self) -> Result<&mut [T]> {
        self.wait()?;
        // SAFETY: they are initialised, and any copy needs a borrow.
        Ok(unsafe { slice::from_raw_parts_mut(self.span.address.cast(), self.len()) })
    }

    fn wait(&self) -> Result<()> {
        let stream = &self.span.stream;
        match self.wait_for_copies()? {
            Some(covered) => {
                stream.device().while_current(|| stream.0.faults.settle(&stream.0, covered))
            }
            None => Ok(()),
        }
    }

    /// Returns the work that it has waited for, if there was any. It leaves any fault for a later
    /// wait.
    fn wait_for_copies(&self) -> Result<Option<Ticket>> {
        let (queue, mut in_flight) = (&self.span.stream.0, lock(&self.in_flight));
        let marker = match &*in_flight {
            InFlight::Nothing => return Ok(None),
            InFlight::Until(marker) => Some(marker),
            InFlight::Unknown | InFlight::InGraph => None,
        };
        let covered = marker.map_or(queue.faults.ticket(), |marker| marker.covers);
        queue.device.while_current(|| {
            queue.refuse_if_capturing("wait for a copy")?;
            marker.map_or_else(|| queue.wait(), Marker::wait)
        })?;
        if !matches!(*in_flight, InFlight::InGraph) {
            *in_flight = InFlight::Nothing;
        }
        Ok(Some(covered))
    }

    #[track_caller]
    fn copy(
        &self,
        direction: Direction,
        range: impl RangeBounds<usize>,
        device: &Span,
    ) -> Result<()> {
        let host = Span { is_writable: direction == Direction::Down, ..self.span.index(&range) };
        let operands = [("self", device), ("pinned", &host)];
        equal_lengths(&operands)?;
        let mut in_flight = lock(&self.in_flight);
        device.stream.call("copy", &operands, |call| {
            let is_in_graph = call.is_captured || matches!(*in_flight, InFlight::InGraph);
            *in_flight = if is_in_graph { InFlight::InGraph } else { InFlight::Unknown };
            // SAFETY: the sizes are equal, and neither side is freed or touched before a wait.
            unsafe { call.copy_across(direction, host.address, device.address, host.bytes()) }
        })?;
        if let InFlight::Unknown = *in_flight {
            let stream = &self.span.stream;
            *in_flight = InFlight::Until(stream.device().while_current(|| stream.0.record(false))?);
        }
        Ok(())
    }
}

/// These are queued on the slice's own stream, and don't wait. `range` picks as many items of the
/// pinned buffer as the slice has.
///
/// # Panics
///
/// If the range is out of bounds.
impl<T: Pod> DeviceSlice<T> {
    /// Queues an upload.
    #[track_caller]
    pub fn copy_from_pinned(
        &mut self,
        pinned: &PinnedBuffer<T>,
        range: impl RangeBounds<usize>,
    ) -> Result<()> {
        pinned.copy(Direction::Up, range, self.span())
    }

    /// Queues a download.
    #[track_caller]
    pub fn copy_to_pinned(
        &self,
        pinned: &mut PinnedBuffer<T>,
        range: impl RangeBounds<usize>,
    ) -> Result<()> {
        pinned.copy(Direction::Down, range, self.span())
    }
}

impl<T> Drop for PinnedBuffer<T> {
    fn drop(&mut self) {
        let wait = || self.wait_for_copies();
        if wait().or_else(|_| wait()).is_err()
            || self.span.stream.0.lost_track.load(Ordering::Relaxed)
        {
            mem::forget(self.memory.take());
        }
    }
}

impl<T> fmt::Debug for PinnedBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "[{}; {}] pinned at {:p}",
            std::any::type_name::<T>(),
            self.len(),
            self.span.address
        )
    }
}
