//! The built-in key and index types.

use bytemuck::Pod;
use half::{bf16, f16};

use crate::kernels::{KernelSet, built_in::*};
use crate::{Error, Result};

/// A key with a built-in order and equality: an 8- to 128-bit integer, `f16`, `bf16`, `f32` or `f64`.
pub trait Key: Pod + sealed::Key {}

/// The type of indices and segment ids: `u32` or `u64`.
pub trait Index: Key + sealed::Index {}

impl Index for u32 {}
impl Index for u64 {}

pub(crate) mod sealed {
    use super::KernelSet;

    pub trait Key {
        const SORT: &'static KernelSet;
        const HEADS: &'static KernelSet;
        /// XOR masks that make the kernels' order ascending, and descending.
        const FLIPS: [u128; 2];
        /// The bits of infinity; 0 for integers.
        const INFINITY_BITS: u64;
    }

    pub trait Index {
        const SUM: &'static KernelSet;
    }

    impl Index for u32 {
        const SUM: &'static KernelSet = super::SUM_U32;
    }

    impl Index for u64 {
        const SUM: &'static KernelSet = super::SUM_U64;
    }
}

macro_rules! key {
    ($type:ty, $sort:ident, $heads:ident, $flips:expr, $infinity:expr) => {
        impl Key for $type {}

        impl sealed::Key for $type {
            const SORT: &'static KernelSet = $sort;
            const HEADS: &'static KernelSet = $heads;
            const FLIPS: [u128; 2] = $flips;
            const INFINITY_BITS: u64 = $infinity;
        }
    };
}

macro_rules! integer_keys {
    ($($unsigned:ty, $signed:ty: $sort:ident, $heads:ident;)*) => {$(
        key!($unsigned, $sort, $heads, [0, !0], 0);
        key!($signed, $sort, $heads, [<$signed>::MIN as u128, <$signed>::MAX as u128], 0);
    )*};
}

// Negating floats reverses them, and leaves NaNs last.
macro_rules! float_keys {
    ($($float:ty: $sort:ident, $heads:ident;)*) => {$(
        key!($float, $sort, $heads, [0, 1 << (8 * size_of::<$float>() - 1)], <$float>::INFINITY.to_bits() as u64);
    )*};
}

integer_keys! {
    u8, i8: SORT_U8, HEADS_U8;
    u16, i16: SORT_U16, HEADS_U16;
    u32, i32: SORT_U32, HEADS_U32;
    u64, i64: SORT_U64, HEADS_U64;
    u128, i128: SORT_U128, HEADS_U128;
}

float_keys! {
    f16: SORT_F16, HEADS_U16;
    bf16: SORT_F16, HEADS_U16;
    f32: SORT_F32, HEADS_U32;
    f64: SORT_F64, HEADS_U64;
}

/// The bytes of the narrowest index type that holds `len`.
pub(crate) fn index_bytes_for(len: usize) -> usize {
    if u32::try_from(len).is_ok() { 4 } else { 8 }
}

pub(crate) fn check_index_width(index_bytes: usize, len: usize) -> Result<()> {
    if index_bytes < index_bytes_for(len) { Err(Error::IndexTooNarrow { len }) } else { Ok(()) }
}
