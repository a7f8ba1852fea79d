//! What tells the kernels of one functor apart.

use std::fmt;

/// A kernel's name, and the numbers that are compiled into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Shape {
    pub kernel: &'static str,
    /// Those that it has no use for are 0.
    pub numbers: [u32; 5],
}

impl Shape {
    /// `kernel` is the name of its C++ struct.
    pub const fn new(kernel: &'static str, own_numbers: &[u32]) -> Self {
        let mut numbers = [0; 5];
        numbers.split_at_mut(own_numbers.len()).0.copy_from_slice(own_numbers);
        Self { kernel, numbers }
    }

    /// For a kernel whose numbers begin with its threads, and the items of each.
    pub fn threads(&self) -> u32 {
        self.numbers[0]
    }

    /// The items of such a kernel's block.
    pub fn tile(&self) -> usize {
        self.numbers[0] as usize * self.numbers[1] as usize
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let used = self.numbers.iter().rposition(|&number| number > 0).map_or(0, |last| last + 1);
        write!(f, "{}{:?}", self.kernel, &self.numbers[..used])
    }
}
