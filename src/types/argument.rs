//! What a map's parameters get their values from.

use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;

use super::index::{Index, IndexType};
use super::source::{Given, Kind};
use crate::runtime::slice::DeviceSlice;

/// What one parameter of a [`map`](crate::map) gets: a slice, [`positions`], a [`table`] or [`bit_flags`].
///
/// # Safety
///
/// Only hipprim may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of a map",
    note = "give a slice on the device, `positions(len)`, `table(&slice)` or `bit_flags(...)`; a constant goes in the functor's fields"
)]
pub unsafe trait Argument {
    /// The type of that parameter.
    type Parameter;

    #[doc(hidden)]
    fn given(&self) -> Given<'_>;
}

// SAFETY: its items are of that type.
unsafe impl<T: Pod> Argument for DeviceSlice<T> {
    type Parameter = T;

    fn given(&self) -> Given<'_> {
        Given(Kind::Array(self.span()))
    }
}

// SAFETY: it is its target's.
#[diagnostic::do_not_recommend]
unsafe impl<D: Deref<Target: Argument> + ?Sized> Argument for D {
    type Parameter = <D::Target as Argument>::Parameter;

    fn given(&self) -> Given<'_> {
        (**self).given()
    }
}

/// The numbers from 0 up to `len`, as an argument of a [`map`](crate::map). They take no memory.
pub fn positions<I: Index>(len: usize) -> Positions<I> {
    Positions(len, PhantomData)
}

/// What [`positions`] returns.
#[derive(Clone, Copy, Debug)]
pub struct Positions<I>(usize, PhantomData<I>);

// SAFETY: kernels make positions of the parameter's size.
unsafe impl<I: Index> Argument for Positions<I> {
    type Parameter = I;

    fn given(&self) -> Given<'_> {
        Given(Kind::Positions { len: self.0, index: IndexType::of::<I>() })
    }
}

/// All of `items`, of any length, for a map's parameter of type `&[T]`. An index that is out of range makes
/// the stream's next wait return [`Error::FunctorPanicked`](crate::Error::FunctorPanicked).
pub fn table<T: Pod>(items: &DeviceSlice<T>) -> Table<'_, T> {
    Table(items)
}

/// What [`table`] returns.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a, T: Pod>(&'a DeviceSlice<T>);

// SAFETY: its items are of that type.
unsafe impl<T: Pod> Argument for Table<'_, T> {
    type Parameter = &'static [T];

    fn given(&self) -> Given<'_> {
        Given(Kind::Table(self.0.span()))
    }
}

/// The `len` bits of a bitmap from `first_bit` on, counting from each byte's lowest, as Apache Arrow does.
/// They serve as [`Flags`](crate::Flags), or as a map's argument, whose parameter is a `u8` of 0 or 1.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (items, validity) = (stream.upload(&[5, 6, 7])?, stream.upload(&[0b1010u8])?);
/// let valid = hipprim::select(&stream, &items, &hipprim::bit_flags(&validity, 1, 3))?;
/// assert_eq!(valid.to_vec()?, [5, 7]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn bit_flags(bitmap: &DeviceSlice<u8>, first_bit: usize, len: usize) -> BitFlags<'_> {
    BitFlags { bitmap, first_bit, len }
}

/// What [`bit_flags`] returns.
#[derive(Clone, Copy, Debug)]
pub struct BitFlags<'a> {
    bitmap: &'a DeviceSlice<u8>,
    first_bit: usize,
    len: usize,
}

// SAFETY: kernels make a byte of each bit.
unsafe impl Argument for BitFlags<'_> {
    type Parameter = u8;

    fn given(&self) -> Given<'_> {
        Given(Kind::Bits { bitmap: self.bitmap.span(), first_bit: self.first_bit, len: self.len })
    }
}

/// A tuple of 1 to 12 [`Argument`]s.
///
/// # Safety
///
/// Only hipprim may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of 1 to 12 arguments for a map",
    note = "one argument is written with a comma, as in `(&column,)`"
)]
pub unsafe trait Arguments {
    /// The types of their parameters, as a tuple.
    type Parameters;

    #[doc(hidden)]
    fn given(&self) -> Vec<Given<'_>>;
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        // SAFETY: the arguments and their types are in the same order.
        unsafe impl<$first: Argument, $($rest: Argument),*> Arguments for ($first, $($rest),*) {
            type Parameters = ($first::Parameter, $($rest::Parameter),*);

            #[allow(non_snake_case)]
            fn given(&self) -> Vec<Given<'_>> {
                let ($first, $($rest),*) = self;
                vec![$first::given($first), $($rest::given($rest)),*]
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
