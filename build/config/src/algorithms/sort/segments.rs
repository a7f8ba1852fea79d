//! The segmented sort's kernels.

use super::merge_sort_config::MergeSortConfig;
use super::merging::{moved_keys, moved_values};
use crate::algorithms::shared::{
    MAX_MOVED_KEY_BYTES, arrival_bytes, check_moved_sizes, checking_offsets, tile_bytes,
};
use crate::arch::Arch;
use crate::check::{ConfigError, block_size, fits_lds, shrink_tile, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::knobs;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    folder: "sort/segments",
    configs: &[AnyConfig::of::<SegmentedSortConfig>()],
    instances,
};

/// Shares the segments out among tiles. It takes no functor.
pub const PACK_SEGMENTS: Shape = Shape::new("PackSegments", &[]);

/// Finds where each tile of a pass over the long segments starts in each sorted run.
pub const SPLIT_SEGMENTS: Shape = Shape::new("SplitSegments", &[]);

/// Follows each pass with a user's comparator. It takes no functor.
pub const UNDO_SEGMENTS: Shape = Shape::new("UndoSegments", &[]);

/// The most sorted runs that a pass merges.
pub const RUNS: u32 = 8;

knobs! {
    /// The one shape of every step of a segmented sort.
    pub struct SegmentedSortConfig in "segmented_sort" {
        /// Threads per block.
        block_size: u32,
        /// Items per thread. An odd number avoids LDS bank conflicts.
        items_per_thread: u32,
    }
}

impl SegmentedSortConfig {
    /// The items of a tile. Each pair of runs may leave a thread part idle.
    pub fn tile(&self) -> usize {
        ((self.block_size - RUNS / 2) * self.items_per_thread) as usize
    }

    /// The first step, which sorts each tile.
    pub fn sort(&self, sizes: Sizes) -> Shape {
        Shape::new("SortSegments", &[self.block_size, self.items_per_thread, sizes.value as u32])
    }

    /// A pass over the long segments.
    pub fn merge(&self, sizes: Sizes) -> Shape {
        Shape { kernel: "MergeSegments", ..self.sort(sizes) }
    }

    fn lds_bytes(&self, sizes: Sizes) -> usize {
        let extents = 4 * self.block_size as usize;
        tile_bytes(sizes, self.block_size, self.items_per_thread, RUNS)
            + arrival_bytes(RUNS)
            + extents
    }
}

impl Config for SegmentedSortConfig {
    /// It follows the merge sort's tile for 2^24 items. Tiles for longer sorts are too large for most
    /// segments.
    fn formula(others: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let merge: MergeSortConfig = others.config(arch, sizes, 1 << 24);
        // More 2-byte keys than this spill scalar registers on some of AMD's targets.
        let most_items = if arch.is_like_amd() && sizes.key == 2 { 27 } else { 63 };
        let (threads, items) =
            (merge.merge_block_size, merge.merge_items_per_thread.min(most_items));
        // Short segments leave most threads idle through a merge, which ends sooner with fewer items.
        let mut own = if threads < 256 && items > 31 {
            Self { block_size: 2 * threads, items_per_thread: (items / 2) | 1 }
        } else {
            Self { block_size: threads, items_per_thread: items }
        };
        while own.lds_bytes(sizes) > arch.lds_bytes()
            && shrink_tile(&mut own.block_size, &mut own.items_per_thread)
        {}
        own
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        // A thread keeps a bit for each item in one word.
        within("items_per_thread", self.items_per_thread.into(), 1, 63)?;
        fits_lds("items_per_thread", self.lds_bytes(sizes), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        check_moved_sizes(sizes, MAX_MOVED_KEY_BYTES)
    }

    fn ideas(_: &Arch, sizes: Sizes) -> Vec<Self> {
        if sizes.key != 4 {
            return Vec::new();
        }
        let items = [40, 62, 124].map(|bytes| (bytes / (sizes.key + sizes.value) as u32 - 1) | 1);
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[256, 512], &items, make)
    }
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::Comparator {
        return Ok(
            [checking_offsets(functor, PACK_SEGMENTS), functor.if_none(&[UNDO_SEGMENTS])].concat()
        );
    }
    let (key, key_bytes, less) = moved_keys(functor);
    let mut instances = vec![Instance::new(SPLIT_SEGMENTS, &[&key, &less])];
    for &(value_bytes, value) in moved_values(functor) {
        let sizes = Sizes { key: key_bytes, value: value_bytes };
        for config in target.configs::<SegmentedSortConfig>(sizes)? {
            instances.extend([config.sort(sizes), config.merge(sizes)].map(|shape| {
                Instance::of_shape(shape, &[&key, &value, &less]).with_lds(config.lds_bytes(sizes))
            }));
        }
    }
    Ok(instances)
}
