//! The traits through which comparators, operators, equalities, maps and predicates name their kernels.

use std::ffi::c_void;

use bytemuck::Pod;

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
    note = "numbers have a built-in order; for other keys, write a `#[comparator]` in a `#[hipprim::functors]` module"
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
    note = "`hipprim::op` lists the types of each built-in operator"
)]
pub unsafe trait Operator<V: Pod> {
    /// The type that values are converted to, combined in and written as.
    type Output: Pod;

    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

pub(crate) fn output_bytes<V: Pod, O: Operator<V>>(_: &O) -> usize {
    size_of::<O::Output>()
}

/// Says whether neighbouring keys of type `K` are in one segment: [`op::Equal`](crate::op::Equal),
/// or one of your own [`Functor`]s.
///
/// # Safety
///
/// Only hipprim and its macros may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an equality for `{K}`",
    note = "numbers have a built-in equality; for other keys, write an `#[equality]` in a `#[hipprim::functors]` module"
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
    /// What it makes.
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
    /// What it makes.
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

/// Makes the C++ functors that your `build.rs` names through `hipprim-build` usable in hipprim's calls.
///
/// Call it once, in a module where the Rust twin of each named type is in scope.
#[macro_export]
macro_rules! include_functors {
    () => {
        include!(concat!(env!("OUT_DIR"), "/hipprim_functors.rs"));
    };
}

/// A functor's kernels and state, with its types erased.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub(crate) kernels: &'static KernelSet,
    pub(crate) state: State<'a>,
    /// What a built-in order XORs keys with.
    pub(crate) flip: u128,
    /// A built-in order's kernels that see only its keys' bits.
    pub(crate) by_bits: Option<&'static KernelSet>,
    /// The size of an operator's folds, where they take more registers than its outputs.
    pub(crate) wider_fold_bytes: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum State<'a> {
    BuiltIn([u64; 2]),
    User(&'a [u8]),
}

impl<'a> Binding<'a> {
    /// Binds a user's functor.
    pub fn of<F: Functor>(functor: &'a F, kernels: &'static KernelSet) -> Self {
        Self { state: State::User(bytemuck::bytes_of(functor)), ..Self::built_in(kernels, [0; 2]) }
    }

    pub(crate) fn built_in(kernels: &'static KernelSet, state: [u64; 2]) -> Self {
        Self {
            kernels,
            state: State::BuiltIn(state),
            flip: 0,
            by_bits: None,
            wider_fold_bytes: None,
        }
    }

    /// The size that an operator's configs and look-back go by.
    pub(crate) fn held_bytes(&self, output_bytes: usize) -> usize {
        self.wider_fold_bytes.unwrap_or(output_bytes)
    }

    pub(crate) fn is_users(&self) -> bool {
        matches!(self.state, State::User(_))
    }

    /// The bits of infinity in a built-in order of floats, and else 0.
    pub(crate) fn infinity(&self) -> u64 {
        if let State::BuiltIn([infinity, _]) = self.state { infinity } else { 0 }
    }

    pub(crate) fn state_pointer(&self) -> *const c_void {
        match &self.state {
            State::BuiltIn(words) => words.as_ptr().cast(),
            State::User(bytes) => bytes.as_ptr().cast(),
        }
    }
}
