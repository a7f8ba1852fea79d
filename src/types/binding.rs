//! A functor as the plans see it, with its types erased.

use std::ffi::c_void;
use std::ptr;

use crate::sys::abi::{
    HIPPRIM_MOST_ARGUMENTS, hipprim_arg_order, hipprim_argument, hipprim_number_order,
    hipprim_strings,
};
use crate::sys::kernels::{KernelSet, built_in};

/// A functor's kernels and state, with its types erased.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub(crate) kernels: &'static KernelSet,
    pub(crate) state: State<'a>,
    /// What a built-in order XORs keys with.
    pub(crate) flip: u128,
    /// A built-in order's kernels that see only its keys' bits.
    pub(crate) by_bits: Option<&'static KernelSet>,
    /// The size of an operator's partial results, where they take more registers than its outputs.
    pub(crate) wider_fold_bytes: Option<usize>,
    /// Describes a derived key, which has no kernels of its own. As a function, it also keeps the
    /// stand-ins' kernels out of programs that have no such keys.
    pub(crate) derived: Option<fn() -> Packing>,
    /// The map that its kernels read in place of an array.
    pub(crate) input: Option<&'a Fused<'a>>,
}

/// A map and its arguments.
pub(crate) struct Fused<'a> {
    pub(crate) map: Binding<'a>,
    pub(crate) arguments: [hipprim_argument; HIPPRIM_MOST_ARGUMENTS as usize],
}

#[derive(Clone, Copy)]
pub(crate) enum State<'a> {
    BuiltIn([u64; 2]),
    User(&'a [u8]),
    Strings(hipprim_strings),
    Arg(hipprim_arg_order),
}

impl<'a> Binding<'a> {
    /// The binding of the kernels that take no functor.
    pub(crate) fn none() -> Self {
        Self::built_in(built_in::NO_FUNCTOR, [0; 2])
    }

    /// The order of `hipprim_string_key`s that stand for `strings`.
    pub(crate) fn of_strings(strings: hipprim_strings) -> Self {
        Self { state: State::Strings(strings), ..Self::built_in(built_in::ORDER_STRINGS, [0; 2]) }
    }

    pub(crate) fn built_in(kernels: &'static KernelSet, state: [u64; 2]) -> Self {
        Self {
            kernels,
            state: State::BuiltIn(state),
            flip: 0,
            by_bits: None,
            wider_fold_bytes: None,
            derived: None,
            input: None,
        }
    }

    /// The size that an operator's configs and look-back go by.
    pub(crate) fn held_bytes(&self, output_bytes: usize) -> usize {
        self.wider_fold_bytes.unwrap_or(output_bytes)
    }

    /// Whether kernels treat it as a user's, whose answers they must check.
    pub(crate) fn is_users(&self) -> bool {
        matches!(self.state, State::User(_) | State::Strings(_))
    }

    /// The bits of infinity in a built-in order of floats, and else 0.
    pub(crate) fn infinity(&self) -> u64 {
        if let State::BuiltIn([infinity, _]) = self.state { infinity } else { 0 }
    }

    /// What turns the bits of a built-in order's keys into ranks.
    pub(crate) fn number_order(&self) -> hipprim_number_order {
        hipprim_number_order { flip: bytemuck::cast(self.flip), infinity: self.infinity() }
    }

    /// The kernels that see only the bits of a built-in order's keys.
    pub(crate) fn of_bits(&self) -> Option<Binding<'static>> {
        self.by_bits
            .map(|kernels| Binding { by_bits: self.by_bits, ..Binding::built_in(kernels, [0; 2]) })
    }

    pub(crate) fn state_pointer(&self) -> *const c_void {
        match &self.state {
            State::BuiltIn(words) => words.as_ptr().cast(),
            State::User(bytes) => bytes.as_ptr().cast(),
            State::Strings(strings) => ptr::from_ref(strings).cast(),
            State::Arg(order) => ptr::from_ref(order).cast(),
        }
    }
}

/// One number within a derived key.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) offset: usize,
    pub(crate) bytes: usize,
    /// What makes its order ascending, by XOR.
    pub(crate) flip: u128,
    /// The bits of infinity in a float, and else 0.
    pub(crate) infinity: u64,
}

/// What a derived key is made of, and how the kernels compare it.
pub(crate) struct Packing {
    /// The most significant comes first. Each lies within the key.
    pub(crate) numbers: Vec<Number>,
    /// The order of the stand-ins: unsigned numbers if the fields fit in one, and else strings.
    pub(crate) order: Binding<'static>,
    pub(crate) stand_in_bytes: usize,
}
