//! The built-in operators of scans and reductions, and key equality.
//!
//! [`Sum`], [`WideSum`], [`Product`], [`Min`], [`Max`], [`Minimum`] and [`Maximum`] take 8- to 64-bit integers, `f16`, `bf16`, `f32` and
//! `f64`. [`And`], [`Or`] and [`Xor`] take those integers, and [`Sum`] 128-bit ones too.
//!
//! All but [`WideSum`] also take the arrays of numbers that a [`map`](crate::map) makes, item by item, unless
//! those are 16-bit floats. So one pass can give several totals. A slice of arrays has no such kernels, and
//! does not compile:
//!
//! ```compile_fail,E0080
//! let stream = hipprim::Device::preferred()?.stream()?;
//! hipprim::reduce(&stream, &stream.upload(&[[1u32, 2]])?, [0, 0], hipprim::op::Sum)?;
//! # Ok::<(), hipprim::Error>(())
//! ```

use half::{bf16, f16};

use super::binding::Binding;
use super::functor::{Equality, Operator};
use super::sort_key::SortKey;
use crate::sys::kernels::built_in::*;

/// Addition. Integers wrap. `f16` and `bf16` are added in `f32`, and rounded once, on output.
///
/// A scan of floats that are not negative never steps down, and a zero repeats the total before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum;

/// Addition in a wider type: `u64` for unsigned integers, `i64` for signed ones, `f32` for `f16` and
/// `bf16`, and `f64` for `f32` and `f64`.
///
/// An integer result that does not fit makes the stream's next wait return
/// [`Error::SumOverflow`](crate::Error::SumOverflow).
#[derive(Clone, Copy, Debug, Default)]
pub struct WideSum;

/// Multiplication. Integers wrap. `f16` and `bf16` are multiplied in `f32`, and rounded once, on output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Product;

/// The lesser value. It ignores NaN, and of `-0.0` and `+0.0` it keeps the later.
#[derive(Clone, Copy, Debug, Default)]
pub struct Min;

/// The greater value. It ignores NaN, and of `-0.0` and `+0.0` it keeps the earlier.
#[derive(Clone, Copy, Debug, Default)]
pub struct Max;

/// IEEE 754's `minimum`. It is as [`Min`], but a NaN wins, and `-0.0` is less than `+0.0`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Minimum;

/// IEEE 754's `maximum`. It is as [`Max`], but a NaN wins, and `+0.0` is greater than `-0.0`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Maximum;

/// Bitwise and.
#[derive(Clone, Copy, Debug, Default)]
pub struct And;

/// Bitwise or.
#[derive(Clone, Copy, Debug, Default)]
pub struct Or;

/// Bitwise exclusive or.
#[derive(Clone, Copy, Debug, Default)]
pub struct Xor;

/// The equality of a [`SortKey`]. Numbers compare as with `==`: `-0.0` equals `+0.0`, and NaN equals
/// nothing. Structs and arrays are equal if all their numbers are, but for those that are skipped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Equal;

// SAFETY: it describes keys of `K`'s size.
#[diagnostic::do_not_recommend]
unsafe impl<K: SortKey> Equality<K> for Equal {
    fn binding(&self) -> Binding<'_> {
        K::equality().binding
    }
}

/// The state is the fields of the C++ functor, in `hip/hipprim/thread/operators.h`.
macro_rules! operators {
    ($value:ty: $($operator:ident => $kernels:ident $state:expr),*) => {$(
        // SAFETY: each use below names the kernels for values of this size.
        unsafe impl Operator<$value> for $operator {
            type Output = $value;

            fn binding(&self) -> Binding<'_> {
                Binding::built_in($kernels, $state)
            }
        }

        // SAFETY: it never runs with these kernels, but only with those of a map, which have the same state.
        #[diagnostic::do_not_recommend]
        unsafe impl<const N: usize> Operator<[$value; N]> for $operator {
            type Output = [$value; N];
            const TAKES_SLICES: bool = false;

            fn binding(&self) -> Binding<'_> {
                Binding::built_in($kernels, $state)
            }
        }
    )*};
}

macro_rules! integer_operators {
    ($($value:ty),*: $sum:ident, $product:ident, $extreme:ident, $bitwise:ident) => {$(
        operators!($value:
            Sum => $sum [0, 0],
            Product => $product [0, 0],
            Min => $extreme [<$value>::MIN as u64, 0],
            Max => $extreme [<$value>::MAX as u64, 0],
            Minimum => $extreme [<$value>::MIN as u64, 0],
            Maximum => $extreme [<$value>::MAX as u64, 0],
            And => $bitwise [!0, 0],
            Or => $bitwise [!0, !0],
            Xor => $bitwise [0, !0]
        );
    )*};
}

macro_rules! float_operators {
    ($value:ty: $sum:ident, $product:ident, $extreme:ident) => {
        operators!($value:
            Sum => $sum [0, 0],
            Product => $product [0, 0],
            Min => $extreme [0, 0],
            Max => $extreme [1, 0],
            Minimum => $extreme [0, 1],
            Maximum => $extreme [1, 1]
        );
    };
}

integer_operators!(u8, i8: SUM_U8, PRODUCT_U8, EXTREME_U8, BITWISE_U8);
integer_operators!(u16, i16: SUM_U16, PRODUCT_U16, EXTREME_U16, BITWISE_U16);
integer_operators!(u32, i32: SUM_U32, PRODUCT_U32, EXTREME_U32, BITWISE_U32);
integer_operators!(u64, i64: SUM_U64, PRODUCT_U64, EXTREME_U64, BITWISE_U64);
operators!(u128: Sum => SUM_U128 [0, 0]);
operators!(i128: Sum => SUM_U128 [0, 0]);
float_operators!(f16: SUM_F16, PRODUCT_F16, EXTREME_F16);
float_operators!(bf16: SUM_BF16, PRODUCT_BF16, EXTREME_BF16);
float_operators!(f32: SUM_F32, PRODUCT_F32, EXTREME_F32);
float_operators!(f64: SUM_F64, PRODUCT_F64, EXTREME_F64);

/// The number is the sign bit of a signed integer, which shares the kernels of the unsigned one.
macro_rules! wide_sums {
    ($($output:ty: $($value:ty => $kernels:ident $sign:literal $(in $fold:ty)?),*;)*) => {$($(
        // SAFETY: each use below names the kernels that convert this value to this output.
        unsafe impl Operator<$value> for WideSum {
            type Output = $output;

            fn binding(&self) -> Binding<'_> {
                Binding { $(wider_fold_bytes: Some(size_of::<$fold>()),)? ..Binding::built_in($kernels, [$sign, 0]) }
            }
        }
    )*)*};
}

wide_sums! {
    u64: u8 => WIDE_SUM_U8 0, u16 => WIDE_SUM_U16 0, u32 => WIDE_SUM_U32 0, u64 => WIDE_SUM_U64 0 in u128;
    i64: i8 => WIDE_SUM_U8 0x80, i16 => WIDE_SUM_U16 0x8000, i32 => WIDE_SUM_U32 0x8000_0000;
    i64: i64 => WIDE_SUM_U64 0x8000_0000_0000_0000 in i128;
    f32: f16 => WIDE_SUM_F16 0, bf16 => WIDE_SUM_BF16 0;
    f64: f32 => WIDE_SUM_F32 0, f64 => SUM_F64 0;
}
