//! The traits through which comparators, operators, equalities, maps and predicates name their kernels.

use bytemuck::Pod;

use super::binding::{Binding, State};
use crate::sys::kernels::KernelSet;

/// Vouches for a C++ functor. Implement it for the functor's Rust twin, which holds its state.
/// [`functors`](crate::functors) implements it for those written in Rust.
///
/// # Safety
///
/// The C++ functor of this name, and any conversion from its values to its output, must be sound
/// for every bit pattern of its state and its operands, when called from many threads at once. It
/// must return, throw nothing, write no memory but its own locals, and call no barrier or wave
/// operation. A comparator need not be consistent: a sort keeps every item whatever it answers.
pub unsafe trait Functor: Pod {}

/// An order for keys of type `K`: an [`Order`](crate::Order), or one of your own
/// [`Functor`]s.
///
/// # Safety
///
/// Only hipprim and its macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a comparator for `{K}`",
    note = "numbers have a built-in order, and `#[derive(hipprim::SortKey)]` gives a struct one",
    note = "for another order, write a `#[comparator]` in a `#[hipprim::functors]` module, and pass it to `.order(...)`"
)]
pub unsafe trait Comparator<K: Pod> {
    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

/// An associative operator for values of type `V`: one from [`op`](crate::op), or one of your own
/// [`Functor`]s.
///
/// # Safety
///
/// Only hipprim and its macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an operator for `{V}`",
    note = "`hipprim::op` lists the types of each built-in operator",
    note = "for other types, write an `#[operator]` in a `#[hipprim::functors]` module"
)]
pub unsafe trait Operator<V: Pod> {
    /// The type that values are converted to, combined in and written as.
    type Output: Pod;

    /// False if it has kernels only together with a map.
    #[doc(hidden)]
    const TAKES_SLICES: bool = true;

    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

pub(crate) fn output_bytes<V: Pod, O: Operator<V>>(_: &O) -> usize {
    size_of::<O::Output>()
}

/// Says whether neighbouring keys of type `K` are in one run: [`op::Equal`](crate::op::Equal),
/// or one of your own [`Functor`]s.
///
/// # Safety
///
/// Only hipprim and its macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an equality for `{K}`",
    note = "numbers have a built-in equality, and `#[derive(hipprim::SortKey)]` gives a struct one",
    note = "for another, write an `#[equality]` in a `#[hipprim::functors]` module, and pass it to `.equality(...)`"
)]
pub unsafe trait Equality<K: Pod> {
    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

/// Makes an item from each `T`: one of your own [`Functor`]s.
///
/// # Safety
///
/// Only hipprim's macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a map for `{T}`",
    note = "mark a method with `#[map]` in a `#[hipprim::functors]` module"
)]
pub unsafe trait Map<T: Pod> {
    /// The type of the items that it makes.
    type Output: Pod;

    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

/// Makes an item from each `A` and `B`: one of your own [`Functor`]s.
///
/// # Safety
///
/// Only hipprim's macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a map for `{A}` and `{B}`",
    note = "mark a method with `#[map]` in a `#[hipprim::functors]` module"
)]
pub unsafe trait ZipMap<A: Pod, B: Pod> {
    /// The type of the items that it makes.
    type Output: Pod;

    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

/// Says whether to keep a `T`: one of your own [`Functor`]s.
///
/// # Safety
///
/// Only hipprim's macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a predicate for `{T}`",
    note = "mark a method with `#[predicate]` in a `#[hipprim::functors]` module"
)]
pub unsafe trait Predicate<T: Pod> {
    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

/// A map or a predicate whose parameters are the tuple `P`: one of your own [`Functor`]s.
///
/// # Safety
///
/// Only hipprim's macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no map or predicate with the parameters `{P}`",
    note = "`hipprim::map` takes a `#[map]`, and `hipprim::flags_of` a `#[predicate]`, with an argument of the same type for each parameter"
)]
pub unsafe trait ColumnMap<P, const IS_PREDICATE: bool = false> {
    /// The type of the items that it makes, which is `u8` for a predicate.
    type Output: Pod;

    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

/// A [`ColumnMap`] whose `into` names `R`, which is an operator, [`Select`](crate::Select) or [`Arg`](crate::Arg).
///
/// # Safety
///
/// Only hipprim's macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` was not built for `{R}` to read",
    note = "add the last part of that name to the map's `into`, as in `#[map(into(Sum, Select))]`"
)]
pub unsafe trait MapsInto<R, P, const IS_PREDICATE: bool = false>:
    ColumnMap<P, IS_PREDICATE>
{
    #[doc(hidden)]
    const KERNELS: &'static KernelSet;
}

/// Makes the C++ functors that your `build.rs` names through `hipprim-build` usable in hipprim's calls.
///
/// Call it once, in a module where the Rust twin of each named type is in scope.
#[macro_export]
macro_rules! include_functors {
    () => {
        include!(concat!(env!("OUT_DIR"), "/hipprim_functors.rs"));
    };
}

impl<'a> Binding<'a> {
    /// Binds a user's functor.
    pub fn of<F: Functor>(functor: &'a F, kernels: &'static KernelSet) -> Self {
        Self { state: State::User(bytemuck::bytes_of(functor)), ..Self::built_in(kernels, [0; 2]) }
    }
}
