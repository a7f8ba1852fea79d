//! The built-in orders.

use super::functor::{Binding, Comparator};
use super::key::Key;

/// The built-in orders of a [`Key`].
///
/// In both, equal keys keep their input order, `-0.0` equals `+0.0`, and NaNs come last. No key's
/// bits change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Least first.
    #[default]
    Ascending,
    /// Greatest first.
    Descending,
}

// SAFETY: `K::ORDER` is built for keys of `K`'s size.
unsafe impl<K: Key> Comparator<K> for Order {
    fn binding(&self) -> Binding<'_> {
        Binding {
            flip: K::FLIPS[*self as usize],
            ..Binding::built_in(K::ORDER, [K::INFINITY_BITS, 0])
        }
    }
}
