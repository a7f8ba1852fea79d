//! The scratch in which a level's kernels hand their findings on. Every level uses it anew.

use hipprim_config::config::Sizes;

use super::levels::{DIGITS, Levels, MOST_TILES_PER_CHUNK};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::sys::abi::{
    hipprim_chunk, hipprim_count_params, hipprim_list_lengths, hipprim_long_bucket, hipprim_part,
};

#[derive(Clone, Copy)]
pub(super) struct Lists {
    lengths: Slot<u64>,
    long_buckets: Slot,
    parts: Slot,
    splitters: Slot,
    chunks: Slot,
    by_chunk: Slot,
    by_tile: Slot,
}

impl Lists {
    /// Makes room for the levels of an input that fills up to `tiles` tiles.
    pub(super) fn new(
        layout: &mut LayoutBuilder,
        sizes: Sizes,
        tiles: usize,
        levels: &Levels,
    ) -> Self {
        let (parts, enough_chunks) = (levels.widest(), levels.enough_chunks());
        // Each part may add a chunk that is not full.
        let chunks = tiles.div_ceil(MOST_TILES_PER_CHUNK).max(tiles.min(enough_chunks)) + parts;
        let chunks_tiles =
            if tiles > enough_chunks { tiles + (parts + 1) * MOST_TILES_PER_CHUNK } else { 0 };
        Self {
            lengths: layout.words("list lengths", size_of::<hipprim_list_lengths>() / 8),
            long_buckets: layout.array("long buckets", parts, size_of::<hipprim_long_bucket>()),
            parts: layout.array("parts", parts, size_of::<hipprim_part>()),
            splitters: layout.array("splitters", parts * DIGITS, sizes.key),
            chunks: layout.array("chunks", chunks, size_of::<hipprim_chunk>()),
            by_chunk: layout.array("counts by chunk", chunks * DIGITS, size_of::<u64>()),
            by_tile: layout.array("counts by tile", chunks_tiles * DIGITS, size_of::<u16>()),
        }
    }

    /// Parameters that have the lists' addresses, and zeros for all else.
    pub(super) fn params(&self, scratch: Scratch) -> hipprim_count_params {
        hipprim_count_params {
            lengths: scratch.at(self.lengths).cast(),
            long_buckets: scratch.bytes_at(self.long_buckets).cast(),
            parts: scratch.bytes_at(self.parts).cast(),
            splitters: scratch.bytes_at(self.splitters),
            chunks: scratch.bytes_at(self.chunks).cast(),
            by_chunk: scratch.bytes_at(self.by_chunk).cast(),
            by_tile: scratch.bytes_at(self.by_tile).cast(),
            // SAFETY: it holds only numbers and pointers.
            ..unsafe { std::mem::zeroed() }
        }
    }
}
