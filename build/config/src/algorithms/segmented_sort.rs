//! The segmented sort's kernels, whose tiles are those of the merge sort's longest passes.

use super::merge_sort::config::MergeSortConfig;
use super::merge_sort::{MOVED_VALUE_BYTES, VALUES, arrival_bytes, moved_keys, tile_bytes};
use super::segments::checks_offsets;
use crate::arch::Arch;
use crate::check::shrink_tile;
use crate::config::Sizes;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;
use crate::table::Table;

pub(super) const DESCRIPTION: Description =
    Description { name: "segmented_sort", format: None, instances };

/// Shares the segments out among tiles. It takes no functor.
pub const PACK_SEGMENTS: Shape = Shape::new("PackSegments", &[]);

/// Marks out the tiles of a pass over the long segments.
pub const SPLIT_SEGMENTS: Shape = Shape::new("SplitSegments", &[]);

/// Follows each pass with a user's comparator. It takes no functor.
pub const UNDO_SEGMENTS: Shape = Shape::new("UndoSegments", &[]);

/// The most that a pass merges.
pub const RUNS: u32 = 8;

/// The one shape of every step, for keys and values of given sizes.
#[derive(Clone, Copy)]
pub struct Tile {
    sizes: Sizes,
    threads: u32,
    items: u32,
}

impl Tile {
    /// A thread keeps its row's heads in one word, which bounds the items.
    pub fn new(table: &Table, arch: &Arch, sizes: Sizes) -> Self {
        // Tiles for still longer sorts are too large for most segments.
        let config: MergeSortConfig = table.config(arch, sizes, 1 << 24);
        // Longer rows of 2-byte keys spill scalar registers on some of AMD's targets.
        let most_items = if arch.is_like_amd() && sizes.key == 2 { 27 } else { 63 };
        let mut tile = Self {
            sizes,
            threads: config.merge_block_size,
            items: config.merge_items_per_thread.min(most_items),
        };
        // Short segments leave most threads idle through a merge, which short rows end sooner.
        if tile.threads < 256 && tile.items > 31 {
            (tile.threads, tile.items) = (2 * tile.threads, (tile.items / 2) | 1);
        }
        while tile.lds_bytes() > arch.lds_bytes() && shrink_tile(&mut tile.threads, &mut tile.items)
        {
        }
        tile
    }

    /// Each pair of runs may leave a thread part idle.
    pub fn items(&self) -> usize {
        ((self.threads - RUNS / 2) * self.items) as usize
    }

    /// The first step.
    pub fn sort(&self) -> Shape {
        Shape::new("SortSegments", &[self.threads, self.items, self.sizes.value as u32])
    }

    /// A pass over the long segments.
    pub fn merge(&self) -> Shape {
        Shape { kernel: "MergeSegments", ..self.sort() }
    }

    fn lds_bytes(&self) -> usize {
        let extents = 4 * self.threads as usize;
        tile_bytes(self.sizes, self.threads, self.items, RUNS) + arrival_bytes(RUNS) + extents
    }
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::Comparator {
        let pack = functor.if_none(&[PACK_SEGMENTS]).into_iter().map(checks_offsets);
        return Ok(pack.chain(functor.if_none(&[UNDO_SEGMENTS])).collect());
    }
    let (key, key_bytes, less) = moved_keys(functor);
    let mut instances = vec![Instance::new(SPLIT_SEGMENTS, &[&key, &less])];
    for (value_bytes, value) in MOVED_VALUE_BYTES.into_iter().zip(VALUES) {
        let tile =
            Tile::new(target.table, target.arch, Sizes { key: key_bytes, value: value_bytes });
        instances.extend([tile.sort(), tile.merge()].map(|shape| {
            Instance::of_shape(shape, &[&key, &value, &less]).with_lds(tile.lds_bytes())
        }));
    }
    Ok(instances)
}
