//! The stable merge sort.

mod columns;
mod options;
mod parts;
mod passes;
mod plan;
mod schedule;

use bytemuck::Pod;
pub use columns::{Column, argsort_columns};
pub use options::MergeSort;

use crate::functor::Binding;
use crate::{Comparator, DeviceSlice, Index, Key, Result, Stream};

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

// SAFETY: `K::SORT` is built for keys of `K`'s size.
unsafe impl<K: Key> Comparator<K> for Order {
    fn binding(&self) -> Binding<'_> {
        Binding {
            flip: K::FLIPS[*self as usize],
            ..Binding::built_in(K::SORT, [K::INFINITY_BITS, 0])
        }
    }
}

/// Sorts `keys` in place, ascending and stably. [`MergeSort`] has the other forms.
pub fn merge_sort<K: Key>(stream: &Stream, keys: &mut DeviceSlice<K>) -> Result<()> {
    MergeSort::new().keys(stream, keys)
}

/// Sorts `keys` in place, ascending and stably, and moves `values` with them.
pub fn merge_sort_pairs<K: Key, V: Pod>(
    stream: &Stream,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    MergeSort::new().pairs(stream, keys, values)
}

/// Writes the indices that would sort `keys`, ascending and stably.
pub fn argsort<K: Key, I: Index>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    MergeSort::new().argsort(stream, keys, indices)
}
