//! Lends a stream's scratch to a call, grows it and frees it.

use super::block::Block;
use super::call::Call;
use super::memory::Source;
use super::stream::Stream;
use super::stream_scratch::{MOST_STALE, StreamScratch};
use crate::error::Result;
use crate::sys::lock::lock;

impl Stream {
    /// The bytes of scratch that the stream is keeping for its next call.
    pub fn scratch_bytes(&self) -> usize {
        lock(&self.0.scratch).bytes()
    }

    /// Frees that scratch and all other memory that the stream keeps, once the work on it has finished.
    pub fn release_scratch(&self) -> Result<()> {
        self.device().while_current(|| {
            let mut scratch = lock(&self.0.scratch);
            if scratch.bytes() > 0 {
                self.0.refuse_if_capturing("free memory")?;
            }
            for block in scratch.take_blocks() {
                // SAFETY: only this stream's work used it.
                unsafe { self.0.recycle(block) };
            }
            lock(&self.0.staging).clear();
            lock(&self.0.pool).shrink_to(0)
        })
    }
}

impl Call<'_> {
    /// Holds the stream's lock throughout, or two threads would interleave their passes over it.
    pub(crate) fn with_stream_scratch(
        &self,
        bytes: usize,
        look_back_words: usize,
        work: impl FnOnce(&StreamScratch) -> Result<()>,
    ) -> Result<()> {
        self.refuse_if_capturing("use the stream's scratch")?;
        let mut scratch = lock(&self.queue.scratch);
        self.grow(&mut scratch.general, bytes)?;
        match self.grow(&mut scratch.look_back, look_back_words * size_of::<u64>())? {
            Some(Source::Runtime) => scratch.stale.set(0),
            Some(Source::Kept) => scratch.stale.set(MOST_STALE),
            None => {}
        }
        if scratch.stale.get() >= MOST_STALE && look_back_words > 0 {
            // SAFETY: only this stream's work uses it.
            unsafe { self.queue.clear(scratch.look_back.address, scratch.look_back.bytes)? };
            scratch.stale.set(0);
        }
        // If a launch fails, those before it may have left the counter anywhere.
        work(&scratch).inspect_err(|_| scratch.stale.set(MOST_STALE))
    }

    /// Says where the new block came from, if it needs one. One from the runtime is cleared.
    fn grow(&self, kept: &mut Block, bytes: usize) -> Result<Option<Source>> {
        if kept.bytes >= bytes {
            return Ok(None);
        }
        // SAFETY: only this stream's work used it.
        unsafe { self.queue.recycle(kept.take()) };
        self.queue.trim_pool();
        let (block, source) = self.queue.allocate(bytes)?;
        // It may become a buffer later, so all of it must be written.
        if let Source::Runtime = source {
            // SAFETY: it is the new allocation, which no other work uses.
            if let Err(error) = unsafe { self.queue.clear(block.address, block.bytes) } {
                // SAFETY: as above.
                unsafe { self.queue.free_after_wait(block) };
                return Err(error);
            }
        }
        *kept = block;
        Ok(Some(source))
    }
}

#[cfg(all(test, feature = "host"))]
#[test]
fn the_look_back_is_cleared_before_its_statuses_wrap() {
    let stream = crate::Device::host().stream().unwrap();
    let ones = stream.upload(&[1u32; 20_000]).unwrap();
    let sum_from = |start| crate::reduce(&stream, &ones.slice(start..), 0, crate::op::Sum).unwrap();
    assert_eq!(sum_from(0), 20_000);
    lock(&stream.0.scratch).stale.set(MOST_STALE - 2);
    assert_eq!([1, 2, 3].map(sum_from), [19_999, 19_998, 19_997]);
    assert_eq!(lock(&stream.0.scratch).stale.get(), 4);
}
