//! The memory through which kernels report a fault. `hip/hipprim/thread/faults.h` writes it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::{mem, ptr};

use super::report;
use crate::error::{Error, Result};
use crate::runtime::block::Block;
use crate::runtime::block::PinnedBlock;
use crate::runtime::device::Device;
use crate::runtime::raw_stream::RawStream;
use crate::sys::abi::{HIPPRIM_FAULT_WORDS, hipprim_faults};
use crate::sys::lock::lock;

const WORDS: usize = HIPPRIM_FAULT_WORDS as usize;

/// Allocating is slow, so slots are made in batches.
const BATCH: usize = 256;

/// The clean slots that no stream has.
static SPARE_SLOTS: Mutex<Vec<(Device, Slot)>> = Mutex::new(Vec::new());

/// Neither part is ever freed, as a graph may write them long after its stream has gone.
#[derive(Clone, Copy)]
struct Slot {
    /// This word lies in device memory. It is not 0 once a kernel has taken the right to write the
    /// others.
    claim: *mut u64,
    /// These lie in pinned memory, so that a wait needs no copy to read them.
    words: &'static [AtomicU64; WORDS],
}

// SAFETY: the claim is only an address, which the host never reads or writes itself.
unsafe impl Send for Slot {}
// SAFETY: as for `Send`.
unsafe impl Sync for Slot {}

/// A stretch of one stream's work, which ends when a fault is found in it.
pub(super) type Stretch = OnceLock<Fault>;

pub(super) struct Fault {
    pub(super) error: Error,
    /// The threads that have been given it, each with the address of the log that gave it.
    pub(super) given_to: Mutex<Vec<(std::thread::ThreadId, usize)>>,
}

pub(super) struct Record {
    slot: Slot,
    /// Set once a graph may write it, at times that we cannot know.
    pub(super) is_in_graph: AtomicBool,
    reader: Mutex<Reader>,
}

#[derive(Default)]
struct Reader {
    stretch: Arc<Stretch>,
    /// A fault that has been read, and stays here until its claim has been cleared.
    unfinished: Option<Error>,
    is_retired: bool,
}

impl Record {
    /// `device` must be current.
    pub(super) fn new(device: &Device) -> Result<Self> {
        let mut spare = lock(&SPARE_SLOTS);
        let slot = loop {
            match spare.iter().rposition(|(owner, _)| owner == device) {
                Some(place) => break spare.swap_remove(place).1,
                None => spare.extend(new_slots(device)?.map(|slot| (device.clone(), slot))),
            }
        };
        Ok(Self { slot, is_in_graph: AtomicBool::new(false), reader: Mutex::default() })
    }

    pub(super) fn for_site(&self, site: u32) -> hipprim_faults {
        let Slot { claim, words } = self.slot;
        hipprim_faults { claim, words: ptr::from_ref(words).cast_mut().cast(), site }
    }

    /// The stretch that work queued now belongs to.
    pub(super) fn stretch(&self) -> Arc<Stretch> {
        lock(&self.reader).stretch.clone()
    }

    /// If a kernel has written a fault, ends the stretch with it and makes room for the next.
    /// `waiter` is any stream of the device, which must be current.
    pub(super) fn read(&self, waiter: &RawStream) -> Result<()> {
        let (Slot { claim, words }, mut reader) = (self.slot, lock(&self.reader));
        if !reader.is_retired
            && let Some(error) = report::decode(words.each_ref().map(|word| word.load(Relaxed)))
        {
            words.iter().for_each(|word| word.store(0, Relaxed));
            reader.unfinished.get_or_insert(error);
        }
        if let Some(error) = reader.unfinished.clone() {
            // SAFETY: the claim is a word of the device's memory that is never freed.
            unsafe { waiter.clear(claim.cast(), size_of::<u64>())? };
            waiter.wait()?;
            reader.unfinished = None;
            let fault = Fault { error, given_to: Mutex::default() };
            mem::take(&mut reader.stretch).get_or_init(|| fault);
        }
        Ok(())
    }

    /// Leaves the slot to a later stream, unless something may still write it. `stream` is its own,
    /// and idle.
    pub(super) fn retire(&self, stream: &RawStream) {
        if self.read(stream).is_ok() && !self.is_in_graph.load(Relaxed) {
            lock(&self.reader).is_retired = true;
            lock(&SPARE_SLOTS).push((stream.device.clone(), self.slot));
        }
    }
}

/// It spoils no capture, as the first stream of a program may be borrowed in the middle of one.
fn new_slots(device: &Device) -> Result<impl Iterator<Item = Slot>> {
    let pinned = PinnedBlock::new(device, BATCH * size_of::<[u64; WORDS]>())?;
    let claims = new_claims(device)?;
    let words = pinned.address().cast::<[AtomicU64; WORDS]>();
    mem::forget(pinned);
    // SAFETY: the block holds that many records, is never freed, and is zeroed before it is read.
    let words = unsafe {
        words.write_bytes(0, BATCH);
        std::slice::from_raw_parts(words, BATCH)
    };
    Ok((0..BATCH).map(move |slot| Slot { claim: claims.wrapping_add(slot), words: &words[slot] }))
}

/// They are cleared on a stream of their own, which cannot be capturing.
fn new_claims(device: &Device) -> Result<*mut u64> {
    let (stream, mut claims) = (RawStream::create(device)?, Block::EMPTY);
    let mut make = || {
        claims = device.allocate_with(device.driver().calls.allocate, BATCH * size_of::<u64>())?;
        // SAFETY: they are freed only once the stream is idle.
        unsafe { stream.clear(claims.address, claims.bytes)? };
        stream.wait()
    };
    let made = make();
    // SAFETY: the stream is idle, and nothing else knows of it, or of claims that were not cleared.
    stream.once_idle(|| unsafe {
        if made.is_err() && claims.bytes > 0 {
            let _ = device.release(claims.address);
        }
        let _ = stream.destroy();
    });
    made.map(|()| claims.address.cast())
}
