//! Borrowed device memory: part of a buffer, or somebody else's.

use std::ffi::c_void;
use std::marker::PhantomData;

use bytemuck::Pod;

use super::slice::{Span, deref_to_slice};
use super::stream::Stream;

/// Device memory that is borrowed for reading. It dereferences to
/// [`DeviceSlice`](super::slice::DeviceSlice).
#[derive(Clone)]
pub struct View<'a, T> {
    span: Span,
    borrow: PhantomData<&'a [T]>,
}

/// Device memory that is borrowed for writing. It dereferences to
/// [`DeviceSlice`](super::slice::DeviceSlice).
pub struct ViewMut<'a, T> {
    span: Span,
    borrow: PhantomData<&'a mut [T]>,
}

deref_to_slice!(View<'_, T>, span);
deref_to_slice!(mut ViewMut<'_, T>, span);

impl<T: Pod> View<'_, T> {
    pub(super) fn new(span: Span) -> Self {
        Self { span: span.read_only(), borrow: PhantomData }
    }

    /// Borrows foreign device memory, with no copy. It counts as belonging to `stream`.
    ///
    /// # Safety
    ///
    /// `address` must be aligned for `T`, and point to `len` initialised items on `stream`'s device.
    /// While the view lives, and until `stream` has finished the work queued by then, they must
    /// stay allocated, and be written only by work that is ordered with `stream`.
    pub unsafe fn from_raw_parts(stream: &Stream, address: *const c_void, len: usize) -> Self {
        Self::new(Span::foreign::<T>(stream, address.cast_mut(), len))
    }
}

impl<T: Pod> ViewMut<'_, T> {
    pub(super) fn new(span: Span) -> Self {
        Self { span, borrow: PhantomData }
    }

    /// Borrows foreign device memory for writing, with no copy. It counts as belonging to `stream`.
    ///
    /// # Safety
    ///
    /// As for [`View::from_raw_parts`]. Reads too must be ordered with `stream`, and no other view
    /// or buffer may overlap it in a call.
    pub unsafe fn from_raw_parts(stream: &Stream, address: *mut c_void, len: usize) -> Self {
        Self::new(Span::foreign::<T>(stream, address, len))
    }
}
