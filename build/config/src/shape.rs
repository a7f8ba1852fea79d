//! What tells the kernels of one functor apart.

use std::fmt;
use std::marker::PhantomData;

use crate::knobs::Knobs;

/// A kernel's name, and the numbers that are compiled into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Shape {
    pub kernel: &'static str,
    /// The numbers that the kernel has no use for are 0.
    pub numbers: [u32; 5],
}

impl Shape {
    /// `kernel` is the name of its C++ struct.
    pub const fn new(kernel: &'static str, own_numbers: &[u32]) -> Self {
        let mut numbers = [0; 5];
        numbers.split_at_mut(own_numbers.len()).0.copy_from_slice(own_numbers);
        Self { kernel, numbers }
    }

    /// The block size, for a kernel whose numbers begin with that and its items per thread.
    pub fn threads(&self) -> u32 {
        self.numbers[0]
    }

    /// The items of such a kernel's block.
    pub fn tile(&self) -> usize {
        self.numbers[0] as usize * self.numbers[1] as usize
    }
}

/// A kernel whose shape is the first two knobs of a `C`: its block size and its items per thread.
pub struct Tiled<C>(&'static str, PhantomData<C>);

impl<C: Knobs> Tiled<C> {
    pub(crate) const fn new(kernel: &'static str) -> Self {
        Self(kernel, PhantomData)
    }

    /// Its shape under `config`.
    pub fn shape(&self, config: &C) -> Shape {
        let [threads, items, ..] = config.to_fields();
        Shape::new(self.0, &[threads as u32, items as u32])
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let used = self.numbers.iter().rposition(|&number| number > 0).map_or(0, |last| last + 1);
        write!(f, "{}{:?}", self.kernel, &self.numbers[..used])
    }
}
