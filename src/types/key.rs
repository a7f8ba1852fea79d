//! The built-in key types.

use bytemuck::Pod;
use half::{bf16, f16};

use crate::sys::kernels::KernelSet;
use crate::sys::kernels::built_in::*;

/// A number that can be a key: an 8- to 128-bit integer, `f16`, `bf16`, `f32` or `f64`. Each is also a
/// [`SortKey`](crate::SortKey).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that can be a key",
    note = "use an integer, `f16`, `bf16`, `f32` or `f64`; a bound of `SortKey` also takes structs and arrays"
)]
pub trait Key: Pod + sealed::Key {}

pub(crate) mod sealed {
    use crate::sys::kernels::KernelSet;

    pub trait Key {
        const ORDER: &'static KernelSet;
        /// The order of the unsigned integers of its size.
        const BITS_ORDER: &'static KernelSet;
        /// XOR masks that make the kernels' order ascending, and descending.
        const FLIPS: [u128; 2];
        /// The bits of infinity; 0 for integers.
        const INFINITY_BITS: u64;
    }
}

macro_rules! key {
    ($type:ty, $order:ident, $bits_order:ident, $flips:expr, $infinity:expr) => {
        impl Key for $type {}

        impl sealed::Key for $type {
            const ORDER: &'static KernelSet = $order;
            const BITS_ORDER: &'static KernelSet = $bits_order;
            const FLIPS: [u128; 2] = $flips;
            const INFINITY_BITS: u64 = $infinity;
        }
    };
}

macro_rules! integer_keys {
    ($($unsigned:ty, $signed:ty: $order:ident;)*) => {$(
        key!($unsigned, $order, $order, [0, !0], 0);
        key!($signed, $order, $order, [<$signed>::MIN as u128, <$signed>::MAX as u128], 0);
    )*};
}

// Negating floats reverses them, and leaves NaNs last.
macro_rules! float_keys {
    ($($float:ty: $order:ident, $bits_order:ident;)*) => {$(
        key!($float, $order, $bits_order, [0, 1 << (8 * size_of::<$float>() - 1)], <$float>::INFINITY.to_bits() as u64);
    )*};
}

integer_keys! {
    u8, i8: ORDER_U8;
    u16, i16: ORDER_U16;
    u32, i32: ORDER_U32;
    u64, i64: ORDER_U64;
    u128, i128: ORDER_U128;
}

float_keys! {
    f16: ORDER_F16, ORDER_U16;
    bf16: ORDER_F16, ORDER_U16;
    f32: ORDER_F32, ORDER_U32;
    f64: ORDER_F64, ORDER_U64;
}
