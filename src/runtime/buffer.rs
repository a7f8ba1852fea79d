//! Device memory that hipprim owns.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bytemuck::Pod;

use super::block::Block;
use super::call::Call;
use super::copy::Direction;
use super::memory::Source;
use super::operand::Operand;
use super::slice::{DeviceSlice, Span, deref_to_slice};
use super::stream::Stream;
use crate::error::{Error, Result};
use crate::sys::alignment::ALLOCATION_ALIGNMENT;

/// An array in device memory. It dereferences to [`DeviceSlice`].
///
/// It keeps its stream alive. Once it is dropped, the stream keeps its memory for another buffer, up
/// to [a bound](Stream::keep_freed_memory). The drop waits for the device only beyond that, or if
/// the buffer has given out its address or been captured in a graph.
pub struct Buffer<T> {
    span: Span,
    read_only: Span,
    block: Block,
    items: PhantomData<T>,
}

deref_to_slice!(mut Buffer<T>, read_only);

pub(super) fn bytes_for<T>(len: usize) -> Result<usize> {
    const {
        assert!(
            align_of::<T>() <= ALLOCATION_ALIGNMENT,
            "device memory is aligned to only 256 bytes"
        )
    };
    Ok(std::alloc::Layout::array::<T>(len).map_err(|_| Error::SizeOverflow { len })?.size())
}

impl Stream {
    /// A new buffer of `len` zeroed items.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        // SAFETY: the range is the new allocation.
        self.allocate(len, &[], |call, span, _| unsafe {
            call.queue.clear(span.address, span.bytes())
        })
    }

    /// A new buffer of `len` items that may hold anything, for an output that a call will overwrite.
    ///
    /// It is cheaper than [`zeros`](Self::zeros) when the stream has kept memory of about this size,
    /// which it hands out as it is. Memory that is new to the stream is cleared.
    ///
    /// ```
    /// let stream = hipprim::Device::preferred()?.stream()?;
    /// let mut indices = stream.buffer::<u32>(3)?;
    /// hipprim::sequence(&stream, &mut indices)?;
    /// assert_eq!(indices.to_vec()?, [0, 1, 2]);
    /// # Ok::<(), hipprim::Error>(())
    /// ```
    pub fn buffer<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.allocate(len, &[], |call, span, source| match source {
            Source::Kept => Ok(()),
            // SAFETY: the range is the new allocation.
            Source::Runtime => unsafe { call.queue.clear(span.address, span.bytes()) },
        })
    }

    /// A new buffer that holds a copy of `items`. The copy has finished when this returns.
    pub fn upload<T: Pod>(&self, items: &[T]) -> Result<Buffer<T>> {
        // SAFETY: the new allocation is as large as `items`.
        self.allocate(items.len(), &[], |call, span, _| unsafe {
            call.copy_and_wait(Direction::Up, items.as_ptr().cast_mut().cast(), span)
        })
    }

    /// `initialise` must write all of any memory that comes from the runtime. It is not called if there is none.
    fn allocate<T: Pod>(
        &self,
        len: usize,
        operands: &[Operand],
        initialise: impl FnOnce(&Call, &Span, Source) -> Result<()>,
    ) -> Result<Buffer<T>> {
        let bytes = bytes_for::<T>(len)?;
        self.call("allocate", operands, |call| {
            call.refuse_if_capturing("allocate")?;
            let (block, source) = call.queue.allocate(bytes)?;
            let span = Span {
                is_exposed: Some(Arc::default()),
                ..Span::foreign::<T>(self, block.address, len)
            };
            let buffer =
                Buffer { read_only: span.clone().read_only(), span, block, items: PhantomData };
            if bytes > 0 {
                // After a failure the memory may be unwritten, so it must not be kept for `buffer`.
                initialise(call, &buffer.span, source).inspect_err(|_| buffer.span.expose())?;
            }
            Ok(buffer)
        })
    }
}

impl<T: Pod> DeviceSlice<T> {
    /// A new buffer on the same stream, into which a copy of the items is queued.
    pub fn try_clone(&self) -> Result<Buffer<T>> {
        // SAFETY: the new allocation is as large as this slice, whose own stream makes the copy.
        self.stream().allocate(self.len(), &[("self", self.span())], |call, span, _| unsafe {
            call.copy(span.address, self.address(), span.bytes())
        })
    }
}

impl<T: Pod> Buffer<T> {
    /// Keeps the first `len` items. They move to a buffer of their own if they would otherwise hold
    /// more than four times their memory.
    pub(crate) fn cut_to(mut self, len: usize) -> Result<Self> {
        if self.block.bytes > (len * size_of::<T>()).saturating_mul(4) {
            return self.slice(..len).try_clone();
        }
        self.span = self.span.index(&(..len));
        self.read_only = self.span.clone().read_only();
        Ok(self)
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        let (queue, block) = (&self.span.stream.0, self.block.take());
        let is_exposed =
            self.span.is_exposed.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        // SAFETY: the memory came from this stream's `allocate`, and no view outlives the buffer.
        unsafe {
            if is_exposed {
                return queue.free_after_wait(block);
            }
            queue.recycle(block);
        }
        queue.trim_pool();
    }
}
