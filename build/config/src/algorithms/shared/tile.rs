//! The sizes that sorts and merges move, and the LDS that a tile of them takes.

use crate::check::{ConfigError, power_of_two_factor, require};
use crate::config::Sizes;

/// The sizes of the values that travel with their keys, and the C++ types that stand for them. Other
/// values are gathered once, by a sorted index.
pub const MOVED_VALUES: [(usize, &str); 3] = [(0, "hipprim::Nothing"), (4, "u32"), (8, "u64")];

/// Larger keys stay where they are while their `u64` indices are sorted.
pub const MAX_MOVED_KEY_BYTES: usize = 64;

/// Whether values of this size travel with their keys.
pub fn is_moved_value(bytes: usize) -> bool {
    MOVED_VALUES.iter().any(|&(moved, _)| moved == bytes)
}

pub(crate) fn check_moved_sizes(sizes: Sizes, most_key_bytes: usize) -> Result<(), ConfigError> {
    require(sizes.key <= most_key_bytes && is_moved_value(sizes.value), "key_bytes", || {
        format!(
            "must be at most {most_key_bytes} and `value_bytes` one of [0, 4, 8], as other sizes are sorted in another way"
        )
    })
}

/// The bytes of a `SharedTile` that is loaded in so many pieces, with its padding.
pub(crate) fn tile_bytes(sizes: Sizes, threads: u32, items: u32, pieces: u32) -> usize {
    let (threads, items, pieces) = (threads as usize, items as usize, pieces as usize);
    let granule = 16 / power_of_two_factor(sizes.key | sizes.value, 16);
    let capacity = (threads + 1) * items + 2 * pieces * granule;
    let seams_and_padding = threads / 4 + 40 + 2 * power_of_two_factor(sizes.key, 64);
    capacity * (sizes.key + sizes.value) + seams_and_padding
}

/// The bytes of an `Arrival`, which tracks the loading of a tile.
pub(crate) fn arrival_bytes(pieces: u32) -> usize {
    20 * pieces as usize + 24
}
