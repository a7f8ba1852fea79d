//! Borrowed device memory: part of a buffer, or somebody else's.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::RangeBounds;

use bytemuck::Pod;

use super::slice::{DeviceSlice, Span, deref_to_slice};
use super::stream::Stream;
use crate::error::Result;

/// Device memory that is borrowed for reading. It dereferences to
/// [`DeviceSlice`].
#[derive(Clone)]
pub struct View<'a, T> {
    span: Span,
    borrow: PhantomData<&'a [T]>,
}

/// Device memory that is borrowed for writing. It dereferences to
/// [`DeviceSlice`].
pub struct ViewMut<'a, T> {
    span: Span,
    borrow: PhantomData<&'a mut [T]>,
}

deref_to_slice!(View<'_, T>, span);
deref_to_slice!(mut ViewMut<'_, T>, span);

impl<T: Pod> View<'_, T> {
    fn new(span: Span) -> Self {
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
    fn new(span: Span) -> Self {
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

impl<T: Pod> DeviceSlice<T> {
    /// The same bytes as items of another type. They must make whole, aligned items.
    ///
    /// ```
    /// let stream = hipprim::Device::preferred()?.stream()?;
    /// let points = stream.upload(&[[1.0f32, 2.0], [3.0, 4.0]])?;
    /// assert_eq!(points.cast::<f32>()?.to_vec()?, [1.0, 2.0, 3.0, 4.0]);
    /// assert!(points.cast::<[f32; 3]>().is_err());
    /// # Ok::<(), hipprim::Error>(())
    /// ```
    pub fn cast<U: Pod>(&self) -> Result<View<'_, U>> {
        self.span().cast::<U>().map(View::new)
    }

    /// Like [`cast`](Self::cast), but writable.
    pub fn cast_mut<U: Pod>(&mut self) -> Result<ViewMut<'_, U>> {
        self.span().cast::<U>().map(ViewMut::new)
    }

    /// A view of part of the items.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> View<'_, T> {
        View::new(self.span().index(&range))
    }

    /// A writable view of part of the items.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> ViewMut<'_, T> {
        ViewMut::new(self.span().index(&range))
    }

    /// Like [`slice`](Self::slice), but `None` if the range is out of bounds.
    pub fn get(&self, range: impl RangeBounds<usize>) -> Option<View<'_, T>> {
        self.span().get(&range).map(View::new)
    }

    /// Like [`slice_mut`](Self::slice_mut), but `None` if the range is out of bounds.
    pub fn get_mut(&mut self, range: impl RangeBounds<usize>) -> Option<ViewMut<'_, T>> {
        self.span().get(&range).map(ViewMut::new)
    }

    /// Writable views of the items before `middle`, and of the rest.
    ///
    /// # Panics
    ///
    /// If `middle` is above the length.
    #[track_caller]
    pub fn split_at_mut(&mut self, middle: usize) -> (ViewMut<'_, T>, ViewMut<'_, T>) {
        (ViewMut::new(self.span().index(&(..middle))), ViewMut::new(self.span().index(&(middle..))))
    }
}
