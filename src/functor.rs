//! The traits through which comparators, operators and equalities name their kernels.

use std::ffi::c_void;

use bytemuck::Pod;

use crate::kernels::KernelSet;

/// Vouches for a C++ functor. Implement it for the functor's Rust twin, which holds its state.
///
/// # Safety
///
/// The C++ functor of this name, and any conversion from its values to its output, must be sound
/// for every bit pattern of its state and its operands, when called from many threads at once. It
/// must return, throw nothing, write no memory but its own locals, and call no barrier or wave
/// operation. A comparator need not be consistent for any of this to be safe.
pub unsafe trait Functor: Pod {}

/// An order for keys of type `K`: an [`Order`](crate::Order), or one of your own
/// [`Functor`]s.
///
/// # Safety
///
/// Only hipprim and [`include_functors!`](crate::include_functors) may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a comparator for `{K}`",
    note = "numbers have a built-in order; for other keys, name a comparator in build.rs with hipprim-build"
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
/// Only hipprim and [`include_functors!`](crate::include_functors) may implement this.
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

/// Says whether neighbouring keys of type `K` are in one segment: [`op::Equal`](crate::op::Equal),
/// or one of your own [`Functor`]s.
///
/// # Safety
///
/// Only hipprim and [`include_functors!`](crate::include_functors) may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an equality for `{K}`",
    note = "numbers have a built-in equality; for other keys, name one in build.rs with hipprim-build"
)]
pub unsafe trait Equality<K: Pod> {
    #[doc(hidden)]
    fn binding(&self) -> Binding<'_>;
}

/// Makes the functors that your `build.rs` names through `hipprim-build` usable in hipprim's calls.
///
/// Call it once, in a module where the Rust twin of each named type is in scope.
#[macro_export]
macro_rules! include_functors {
    () => {
        include!(concat!(env!("OUT_DIR"), "/hipprim_functors.rs"));
    };
}

/// A functor's kernels and state, with its types erased.
#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    pub(crate) kernels: &'static KernelSet,
    pub(crate) state: State<'a>,
    /// What a built-in order XORs keys with.
    pub(crate) flip: u128,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum State<'a> {
    BuiltIn([u64; 2]),
    User(&'a [u8]),
}

impl<'a> Binding<'a> {
    /// Binds a user's functor.
    pub fn of<F: Functor>(functor: &'a F, kernels: &'static KernelSet) -> Self {
        Self { kernels, state: State::User(bytemuck::bytes_of(functor)), flip: 0 }
    }

    pub(crate) fn built_in(kernels: &'static KernelSet, state: [u64; 2]) -> Self {
        Self { kernels, state: State::BuiltIn(state), flip: 0 }
    }

    pub(crate) fn state_pointer(&self) -> *const c_void {
        match &self.state {
            State::BuiltIn(words) => words.as_ptr().cast(),
            State::User(bytes) => bytes.as_ptr().cast(),
        }
    }
}

/// Fails the build unless `T` is laid out as its C++ twin is. `message` is completed with `T`'s figures.
pub const fn check_twin<T>(size: usize, align: usize, message: &str) {
    if size == size_of::<T>() && align == align_of::<T>() {
        return;
    }
    // A constant cannot format numbers, so they are written out here.
    let mut text = [0; 1024];
    let mut len = append(&mut text, 0, message.as_bytes());
    len = append_number(&mut text, len, size_of::<T>());
    len = append(&mut text, len, b" and alignment ");
    len = append_number(&mut text, len, align_of::<T>());
    match str::from_utf8(text.split_at(len).0) {
        Ok(text) => panic!("{}", text),
        Err(_) => unreachable!(),
    }
}

const fn append(text: &mut [u8], len: usize, more: &[u8]) -> usize {
    text.split_at_mut(len).1.split_at_mut(more.len()).0.copy_from_slice(more);
    len + more.len()
}

const fn append_number(text: &mut [u8], len: usize, number: usize) -> usize {
    let len = if number < 10 { len } else { append_number(text, len, number / 10) };
    append(text, len, &[b'0' + (number % 10) as u8])
}
