//! What scans, reductions and selections read: slices, and maps that they compute as they load.

use std::ops::Deref;

use bytemuck::Pod;

use super::argument::{Argument, Arguments, BitFlags};
use super::binding::Binding;
use super::functor::{ColumnMap, MapsInto, Operator};
use super::source::Source;
use crate::error::Result;
use crate::runtime::slice::DeviceSlice;

/// The values of a call: anything that dereferences to a [`DeviceSlice`], or a [`map`] over columns. `R` is
/// the operator or the call that reads them.
///
/// # Safety
///
/// Only hipprim may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input for `{R}`",
    note = "give a slice on the device, or a `hipprim::map` whose functor names the operator or call, as in `#[map(into(Sum))]`"
)]
pub unsafe trait Input<R> {
    /// The type of the values.
    type Item: Pod;

    #[doc(hidden)]
    const IS_MAP: bool;

    #[doc(hidden)]
    fn source(&self) -> Result<Source<'_>>;
}

// SAFETY: a reader's own kernels read arrays.
unsafe impl<T: Pod, R> Input<R> for DeviceSlice<T> {
    type Item = T;
    const IS_MAP: bool = false;

    fn source(&self) -> Result<Source<'_>> {
        Source::new(vec![self.given().0], None)
    }
}

// SAFETY: it is its target's.
unsafe impl<D: Deref<Target: Input<R>> + ?Sized, R> Input<R> for D {
    type Item = <D::Target as Input<R>>::Item;
    const IS_MAP: bool = <D::Target as Input<R>>::IS_MAP;

    fn source(&self) -> Result<Source<'_>> {
        (**self).source()
    }
}

// SAFETY: those kernels were built for this map, these parameters and this reader.
unsafe impl<A: Arguments, M, R, const IS_PREDICATE: bool> Input<R> for Mapped<A, M, IS_PREDICATE>
where
    M: MapsInto<R, A::Parameters, IS_PREDICATE>,
{
    type Item = M::Output;
    const IS_MAP: bool = true;

    fn source(&self) -> Result<Source<'_>> {
        Ok(self.unpaired()?.paired_in(M::KERNELS))
    }
}

/// The source of the values that `op` folds.
pub(crate) fn source_for<'a, V: Pod, O: Operator<V>, S: Input<O, Item = V> + ?Sized>(
    values: &'a S,
    _: &O,
) -> Result<Source<'a>> {
    const {
        assert!(
            O::TAKES_SLICES || S::IS_MAP,
            "built-in operators take only the arrays that a map makes; read the slice through a `#[map(into(...))]`"
        );
    }
    values.source()
}

/// Says which items a selection keeps: a slice of `u8` that are 0 or not, [`bit_flags`](crate::bit_flags), or
/// [`flags_of`] columns.
///
/// # Safety
///
/// Only hipprim may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the flags of a selection",
    note = "give a slice of `u8` on the device, `bit_flags(...)` or `flags_of(...)`"
)]
pub unsafe trait Flags {
    #[doc(hidden)]
    fn flags(&self) -> Result<Source<'_>>;
}

// SAFETY: it is an array of bytes.
unsafe impl Flags for DeviceSlice<u8> {
    fn flags(&self) -> Result<Source<'_>> {
        Source::new(vec![self.given().0], None)
    }
}

// SAFETY: it is a bitmap.
unsafe impl Flags for BitFlags<'_> {
    fn flags(&self) -> Result<Source<'_>> {
        Source::new(vec![self.given().0], None)
    }
}

// SAFETY: it is its target's.
unsafe impl<D: Deref<Target: Flags> + ?Sized> Flags for D {
    fn flags(&self) -> Result<Source<'_>> {
        (**self).flags()
    }
}

// SAFETY: a predicate's own kernels include a selection.
unsafe impl<A: Arguments, P: ColumnMap<A::Parameters, true>> Flags for Mapped<A, P, true> {
    fn flags(&self) -> Result<Source<'_>> {
        self.unpaired()
    }
}

/// Item `i` is `map(a[i], b[i], ...)`, for a tuple of [`Argument`]s. It runs nothing: the call that reads it
/// computes the items as it loads, and stores none. [`functors`](crate::functors) shows how to write a map.
///
/// ```
/// # use hipprim::{DeviceSlice, MapsInto, Result, Stream, op};
/// fn dot(stream: &Stream, x: &DeviceSlice<f32>, y: &DeviceSlice<f32>, times: impl MapsInto<op::Sum, (f32, f32), Output = f32>) -> Result<f32> {
///     hipprim::reduce(stream, &hipprim::map((x, y), times), 0.0, op::Sum)
/// }
/// ```
pub fn map<A: Arguments, M: ColumnMap<A::Parameters>>(arguments: A, map: M) -> Mapped<A, M> {
    Mapped { arguments, functor: map }
}

/// As [`map`], for a predicate. The items are [`Flags`], or a `u8` of 0 or 1.
pub fn flags_of<A: Arguments, P: ColumnMap<A::Parameters, true>>(
    arguments: A,
    predicate: P,
) -> Mapped<A, P, true> {
    Mapped { arguments, functor: predicate }
}

/// What [`map`] and [`flags_of`] return.
#[derive(Clone, Copy, Debug)]
#[must_use = "a map runs nothing until a call reads it"]
pub struct Mapped<A, M, const IS_PREDICATE: bool = false> {
    arguments: A,
    functor: M,
}

impl<A: Arguments, M: ColumnMap<A::Parameters, IS_PREDICATE>, const IS_PREDICATE: bool>
    Mapped<A, M, IS_PREDICATE>
{
    pub(crate) fn unpaired(&self) -> Result<Source<'_>> {
        let map: Binding = self.functor.binding();
        Source::new(self.arguments.given().into_iter().map(|given| given.0).collect(), Some(map))
    }
}
