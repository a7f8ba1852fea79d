//! Device memory that hipprim owns.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::slice::deref_to_slice;
use super::{ALLOCATION_ALIGNMENT, Call, Span};
use crate::{DeviceSlice, Error, Result, Stream};

/// An array in device memory. It dereferences to [`DeviceSlice`].
///
/// It keeps its stream alive. Dropping it waits for the device's work, so make buffers outside
/// hot loops.
pub struct Buffer<T> {
    span: Span,
    items: PhantomData<T>,
}

deref_to_slice!(mut Buffer<T>);

impl Stream {
    /// A new buffer of `len` zeroed items.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.allocate(len, |call, span| {
            // SAFETY: the range is the new allocation.
            unsafe { call.0.clear(span.address, span.bytes()) }
        })
    }

    /// A new buffer that holds a copy of `items`. The copy has finished when this returns.
    pub fn upload<T: Pod>(&self, items: &[T]) -> Result<Buffer<T>> {
        // SAFETY: the new allocation is as large as `items`.
        self.allocate(items.len(), |call, span| unsafe {
            call.copy_and_wait(span.address, items.as_ptr().cast(), span.bytes())
        })
    }

    /// `initialise` must write all the memory, and is not called if there is none.
    fn allocate<T: Pod>(
        &self,
        len: usize,
        initialise: impl FnOnce(&Call, &Span) -> Result<()>,
    ) -> Result<Buffer<T>> {
        const {
            assert!(
                align_of::<T>() <= ALLOCATION_ALIGNMENT,
                "device memory is aligned to only 256 bytes"
            )
        };
        let bytes =
            std::alloc::Layout::array::<T>(len).map_err(|_| Error::SizeOverflow { len })?.size();
        self.call(&[], |call| {
            call.0.refuse_if_capturing("allocate")?;
            let span = Span {
                stream: self.clone(),
                address: call.0.allocate(bytes)?,
                len,
                item_bytes: size_of::<T>(),
            };
            let buffer = Buffer { span, items: PhantomData };
            if bytes > 0 {
                initialise(call, &buffer.span)?;
            }
            Ok(buffer)
        })
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        // SAFETY: the memory came from this stream's `allocate`, and no view outlives the buffer.
        unsafe { self.span.stream.0.free_quietly(self.span.address) };
    }
}
