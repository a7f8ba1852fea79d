//! The built-in orders.

use super::binding::Binding;
use super::key::Key;

/// The built-in orders of a number, or of any other [`SortKey`](crate::SortKey).
///
/// In both, equal keys keep their input order, `-0.0` equals `+0.0`, and NaNs come last. No key's
/// bits change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The least key comes first.
    #[default]
    Ascending,
    /// The greatest key comes first.
    Descending,
}

impl Order {
    pub(crate) fn of<K: Key>(self) -> Binding<'static> {
        Binding {
            flip: K::FLIPS[self as usize],
            by_bits: Some(K::BITS_ORDER),
            ..Binding::built_in(K::ORDER, [K::INFINITY_BITS, 0])
        }
    }
}
