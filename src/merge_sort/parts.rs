//! The parts of the scratch that a sort's passes use.

use hipprim_config::Sizes;

use crate::Layout;

pub(super) const KEYS: &str = "keys";
pub(super) const SECOND_KEYS: &str = "second keys";
pub(super) const VALUES: &str = "values";
pub(super) const SAMPLES: &str = "key samples";
pub(super) const SPLITS: &str = "splits";
pub(super) const FLAGS: &str = "flags";

/// Sparse enough to keep the scratch within 2% of the data.
pub(super) fn sample_stride(key_bytes: usize) -> usize {
    (512 / key_bytes).next_power_of_two().clamp(64, 256)
}

/// Whether the tiles were out of order, whether the comparator has contradicted itself, and then a
/// bit for each place in the output that the odd-even merge must claim.
pub(super) fn flag_words(claims: usize) -> usize {
    2 + claims.div_ceil(64)
}

pub(super) fn layout(
    len: usize,
    sizes: Sizes,
    splits: usize,
    claims: usize,
    outputs_keys: bool,
) -> Option<Layout> {
    let if_merge_path = |count: usize| if splits > 0 { count } else { 0 };
    Layout::sequence([
        Layout::array(KEYS, len, sizes.key),
        Layout::array(SECOND_KEYS, if outputs_keys { 0 } else { len }, sizes.key),
        Layout::array(VALUES, len, sizes.value),
        Layout::array(SAMPLES, if_merge_path(len / sample_stride(sizes.key)), sizes.key),
        Layout::array(SPLITS, splits, 8),
        Layout::aligned(FLAGS, if splits + claims > 0 { flag_words(claims) } else { 0 }, 8, 8),
    ])
}
