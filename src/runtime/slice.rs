//! The slice type that buffers and views share.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};
use std::slice;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, ptr};

use bytemuck::Pod;

use super::stream::Stream;
use crate::error::{Error, Result};

/// Items in device memory, with their type erased.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) stream: Stream,
    pub(crate) address: *mut c_void,
    pub(crate) len: usize,
    pub(crate) item_bytes: usize,
    /// Set once work that we cannot see may use the buffer: a graph's, or the user's own kernels.
    /// None for foreign memory.
    pub(super) is_exposed: Option<Arc<AtomicBool>>,
    /// Whether a call may have it as an output, so that the call's faults concern its stream.
    pub(super) is_writable: bool,
}

// SAFETY: it is only an address. Its owners' borrows say who may use the memory, as for a slice.
unsafe impl Send for Span {}
// SAFETY: as for `Send`.
unsafe impl Sync for Span {}

impl Span {
    pub(super) fn foreign<T>(stream: &Stream, address: *mut c_void, len: usize) -> Self {
        Self {
            stream: stream.clone(),
            address,
            len,
            item_bytes: size_of::<T>(),
            is_exposed: None,
            is_writable: true,
        }
    }

    pub(crate) fn read_only(self) -> Self {
        Self { is_writable: false, ..self }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.len * self.item_bytes
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|span| span.address.addr()..span.address.addr() + span.bytes());
        own.start.max(others.start) < own.end.min(others.end)
    }

    pub(super) fn expose(&self) {
        self.is_exposed.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    }

    pub(super) fn cast<U>(&self) -> Result<Self> {
        let (bytes, address, item_bytes) = (self.bytes(), self.address.addr(), size_of::<U>());
        let len = if item_bytes == self.item_bytes {
            Some(self.len)
        } else {
            bytes.checked_div(item_bytes)
        };
        match len {
            Some(len) if len * item_bytes == bytes && address.is_multiple_of(align_of::<U>()) => {
                Ok(Self { len, item_bytes, ..self.clone() })
            }
            _ => Err(Error::BadCast { bytes, address, to: std::any::type_name::<U>() }),
        }
    }

    pub(super) fn get(&self, range: &impl RangeBounds<usize>) -> Option<Self> {
        // A slice of nothings checks a range just as any other would.
        let bounds = (range.start_bound().cloned(), range.end_bound().cloned());
        let len = [(); usize::MAX][..self.len].get(bounds)?.len();
        let start = match bounds.0 {
            Bound::Included(start) => start,
            Bound::Excluded(before) => before + 1,
            Bound::Unbounded => 0,
        };
        Some(Self {
            address: self.address.wrapping_byte_add(start * self.item_bytes),
            len,
            ..self.clone()
        })
    }

    #[track_caller]
    pub(super) fn index(&self, range: &impl RangeBounds<usize>) -> Self {
        let Some(part) = self.get(range) else {
            panic!(
                "range {:?} is out of bounds for {} items",
                (range.start_bound(), range.end_bound()),
                self.len
            )
        };
        part
    }
}

/// Items in device memory: to [`Buffer`](crate::Buffer), [`View`](crate::View) and [`ViewMut`](crate::ViewMut) what `[T]` is to
/// `Vec<T>`. All three dereference to it, so a call that takes one takes any.
// It is unsized, so that `mem::swap` cannot trade a buffer's memory for a view's.
#[repr(transparent)]
pub struct DeviceSlice<T>(PhantomData<T>, [Span]);

impl<T: Pod> DeviceSlice<T> {
    pub(super) fn of(span: &Span) -> &Self {
        // SAFETY: the type is a transparent wrapper of `[Span]`.
        unsafe { &*(ptr::from_ref(slice::from_ref(span)) as *const Self) }
    }

    pub(super) fn of_mut(span: &mut Span) -> &mut Self {
        // SAFETY: the type is a transparent wrapper of `[Span]`.
        unsafe { &mut *(ptr::from_mut(slice::from_mut(span)) as *mut Self) }
    }

    pub(crate) fn span(&self) -> &Span {
        &self.1[0]
    }

    /// The address for hipprim's own calls. The stream knows of their work, so the memory can still
    /// be reused.
    pub(crate) fn address(&self) -> *mut c_void {
        self.span().address
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.span().len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The stream that the memory belongs to.
    pub fn stream(&self) -> &Stream {
        &self.span().stream
    }

    /// The device address, for your own kernels to read on [`stream`](Self::stream). It may be null
    /// if there are no bytes. From now on, dropping the buffer waits for the device.
    pub fn as_ptr(&self) -> *const c_void {
        self.span().expose();
        self.address()
    }

    /// The device address, for your own kernels to write on [`stream`](Self::stream).
    pub fn as_mut_ptr(&mut self) -> *mut c_void {
        self.as_ptr().cast_mut()
    }
}

impl<T: Pod> fmt::Debug for DeviceSlice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "[{}; {}] at {:p} on {}",
            std::any::type_name::<T>(),
            self.len(),
            self.address(),
            self.stream().device()
        )
    }
}

/// Makes a struct with a `span` dereference to its [`DeviceSlice`], and print as that does. A shared
/// borrow sees the field `$shared`.
macro_rules! deref_to_slice {
    (mut $owner:ty, $shared:ident) => {
        deref_to_slice!($owner, $shared);

        impl<T: Pod> std::ops::DerefMut for $owner {
            fn deref_mut(&mut self) -> &mut $crate::runtime::slice::DeviceSlice<T> {
                $crate::runtime::slice::DeviceSlice::of_mut(&mut self.span)
            }
        }
    };
    ($owner:ty, $shared:ident) => {
        impl<T: Pod> std::ops::Deref for $owner {
            type Target = $crate::runtime::slice::DeviceSlice<T>;

            fn deref(&self) -> &$crate::runtime::slice::DeviceSlice<T> {
                $crate::runtime::slice::DeviceSlice::of(&self.$shared)
            }
        }

        impl<T: Pod> std::fmt::Debug for $owner {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }
    };
}
pub(super) use deref_to_slice;
