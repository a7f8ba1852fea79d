//! The arrays that a sort's passes keep in the scratch.

use hipprim_config::config::Sizes;

use crate::plan::scratch::{LayoutBuilder, Slot};

#[derive(Clone, Copy)]
pub(crate) struct PassSlots {
    pub(crate) keys: Slot,
    /// In place of an output, if the keys are dropped.
    pub(crate) second_keys: Slot,
    pub(crate) values: Slot,
    pub(crate) samples: Slot,
    pub(crate) splits: Slot<u64>,
    pub(crate) flags: Slot<u64>,
}

/// Sparse enough to keep the scratch within 2% of the data.
pub(crate) fn sample_stride(key_bytes: usize) -> usize {
    if key_bytes < 4 { 256 } else { 128 }
}

/// Whether the tiles were out of order, whether the comparator has contradicted itself, and then a
/// bit for each place in the output that the odd-even merge must claim.
pub(crate) fn flag_words(claims: usize) -> usize {
    2 + claims.div_ceil(64)
}

impl PassSlots {
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        len: usize,
        sizes: Sizes,
        splits: usize,
        claims: usize,
        outputs_keys: bool,
    ) -> Self {
        let samples = if splits > 0 { len / sample_stride(sizes.key) } else { 0 };
        Self {
            keys: parts.array("keys", len, sizes.key),
            second_keys: parts.array("second keys", if outputs_keys { 0 } else { len }, sizes.key),
            values: parts.array("values", len, sizes.value),
            samples: parts.array("key samples", samples, sizes.key),
            splits: parts.words("splits", splits),
            flags: parts.words("flags", if splits + claims > 0 { flag_words(claims) } else { 0 }),
        }
    }
}

#[test]
fn the_bookkeeping_has_room_for_each_sample_and_claim() {
    let bytes = |key, splits, claims| {
        let mut parts = LayoutBuilder::new();
        PassSlots::new(&mut parts, 1024, Sizes { key, value: 0 }, splits, claims, true);
        let layout = parts.finish(1024).unwrap();
        let named = |name| layout.parts().iter().find(|part| part.name == name);
        ["key samples", "flags"].map(|name| named(name).map_or(0, |part| part.size))
    };
    assert_eq!([2, 4, 8].map(|key| bytes(key, 1, 0)), [[8, 16], [32, 16], [64, 16]]);
    assert_eq!([0, 64, 65].map(|claims| bytes(4, 0, claims)), [[0, 0], [0, 24], [0, 32]]);
}
