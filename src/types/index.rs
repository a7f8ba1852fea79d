//! The types of indices, counts and offsets.

use std::ffi::c_void;
use std::ptr;

use super::binding::Binding;
use super::key::Key;
use crate::error::{Error, Result};
use crate::runtime::slice::DeviceSlice;
use crate::sys::abi::hipprim_indices;
use crate::sys::kernels::built_in;

/// The type of indices, counts and segment ids: `u32`, `u64`, `i32` or `i64`.
///
/// A negative index is out of range, and a negative count is 0.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an index, a count or an offset",
    note = "use `u32`, `u64`, `i32` or `i64`; `usize` is left out because its size differs between machines"
)]
pub trait Index: Key + sealed::Index {}

/// The type of the indices that name bins: an integer of 8 to 64 bits.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot name a bin",
    note = "use an integer of 8 to 64 bits"
)]
pub trait BinIndex: Key + sealed::BinIndex {}

mod sealed {
    pub trait BinIndex {
        const IS_SIGNED: bool;
    }

    pub trait Index {
        const TYPE: super::IndexType;
    }
}

macro_rules! indices {
    ($($index:ident),*) => {$(
        impl Index for $index {}

        impl sealed::Index for $index {
            const TYPE: IndexType = IndexType { bytes: size_of::<$index>(), is_signed: $index::MIN != 0 };
        }
    )*};
}

indices!(u32, u64, i32, i64);

macro_rules! bin_indices {
    ($($index:ident),*) => {$(
        impl BinIndex for $index {}

        impl sealed::BinIndex for $index {
            const IS_SIGNED: bool = $index::MIN != 0;
        }
    )*};
}

bin_indices!(u8, u16, u32, u64, i8, i16, i32, i64);

/// An [`Index`] type as a value.
#[derive(Clone, Copy, Debug)]
pub struct IndexType {
    pub(crate) bytes: usize,
    is_signed: bool,
}

impl IndexType {
    pub(crate) fn of<I: Index>() -> Self {
        I::TYPE
    }

    /// The narrowest that holds `len`.
    pub(crate) fn holding(len: usize) -> Self {
        if u32::try_from(len).is_ok() { Self::of::<u32>() } else { Self::of::<u64>() }
    }

    pub(crate) fn check_holds(self, len: usize) -> Result<()> {
        match (self.bytes, self.is_signed) {
            (4, false) if u32::try_from(len).is_err() => {
                Err(Error::IndexTooNarrow { len, kind: 'u' })
            }
            (4, true) if i32::try_from(len).is_err() => {
                Err(Error::IndexTooNarrow { len, kind: 'i' })
            }
            _ => Ok(()),
        }
    }

    /// Adds numbers of this type.
    pub(crate) fn sum(self) -> Binding<'static> {
        Binding::built_in(
            if self.bytes == 4 { built_in::SUM_U32 } else { built_in::SUM_U64 },
            [0; 2],
        )
    }

    /// An array of this type, as kernels take it.
    pub(crate) fn at(self, items: *const c_void) -> hipprim_indices {
        hipprim_indices { items, bytes: self.bytes as u32, is_signed: self.is_signed.into() }
    }
}

/// Stands for an array that a kernel does without.
pub(crate) const NO_INDICES: hipprim_indices =
    hipprim_indices { items: ptr::null(), bytes: 8, is_signed: 0 };

pub(crate) fn indices_of<I: Index>(indices: &DeviceSlice<I>) -> hipprim_indices {
    I::TYPE.at(indices.address())
}
