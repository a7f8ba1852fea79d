//! The merge sort's config.

use crate::check::{block_size, fits_lds, require, scaled_items, shrink_tile, within};
use crate::{Arch, Config, ConfigError, Row, Shape, Sizes, Table};

/// Values of these sizes travel with their keys. Others are gathered once, by a sorted index.
pub const MOVED_VALUE_BYTES: [usize; 3] = [0, 4, 8];

/// Larger keys stay where they are while their `u64` indices are sorted.
pub const MAX_MOVED_KEY_BYTES: usize = 64;

/// The shapes of a sort's kernels.
///
/// The sort and merge shapes, `runs_per_pass` and `stages` are compiled in, so they must come from
/// a tuning table. The other three fields may be changed for any call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "file",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct MergeSortConfig {
    /// Threads per block in the tile sort that comes first.
    pub sort_block_size: u32,
    /// Items per thread in the tile sort. An odd number avoids LDS bank conflicts.
    pub sort_items_per_thread: u32,
    /// Threads per block in the merge for small inputs.
    pub odd_even_block_size: u32,
    /// Threads per block in the kernel that finds merge-path's split points.
    pub partition_block_size: u32,
    /// Threads per block in merge-path, the merge for large inputs.
    pub merge_block_size: u32,
    /// Items per thread in merge-path. An odd number avoids LDS bank conflicts.
    pub merge_items_per_thread: u32,
    /// Merge-path runs when the length is above this, and the odd-even merge otherwise.
    pub merge_path_above: u64,
    /// The most sorted runs that one pass merges: 2, 4 or 8.
    pub runs_per_pass: u32,
    /// Tiles that a merge-path block has under way. With more than one, it loads the next while it
    /// merges this one: into registers on AMD, which keeps only one ahead, and else into LDS.
    pub stages: u32,
}

impl MergeSortConfig {
    #[doc(hidden)]
    pub const fn from_parts(
        sort: [u32; 2],
        merge: [u32; 4],
        small_blocks: [u32; 2],
        merge_path_above: u64,
    ) -> Self {
        Self {
            sort_block_size: sort[0],
            sort_items_per_thread: sort[1],
            merge_block_size: merge[0],
            merge_items_per_thread: merge[1],
            runs_per_pass: merge[2],
            stages: merge[3],
            odd_even_block_size: small_blocks[0],
            partition_block_size: small_blocks[1],
            merge_path_above,
        }
    }

    /// Items in one tile of the tile sort.
    pub fn sort_tile(&self) -> usize {
        self.sort_block_size as usize * self.sort_items_per_thread as usize
    }

    /// The most items in one tile of merge-path. Each pair of runs may leave a thread part idle,
    /// and a multiple of 16 keeps every tile's output aligned.
    pub fn merge_tile(&self) -> usize {
        let busy_threads = self.merge_block_size.saturating_sub(self.runs_per_pass / 2);
        busy_threads as usize * self.merge_items_per_thread as usize / 16 * 16
    }

    #[doc(hidden)]
    pub fn sort_shape(&self, value_bytes: usize) -> Shape {
        Shape::SortTiles {
            value_bytes,
            threads: self.sort_block_size,
            items: self.sort_items_per_thread,
        }
    }

    #[doc(hidden)]
    pub fn merge_shape(&self, value_bytes: usize) -> Shape {
        Shape::MergePath {
            value_bytes,
            threads: self.merge_block_size,
            items: self.merge_items_per_thread,
            runs: self.runs_per_pass,
            stages: self.stages,
        }
    }
}

impl Config for MergeSortConfig {
    const ALGORITHM: &'static str = "merge_sort";

    fn rows(table: &Table) -> &[Row<Self>] {
        &table.merge_sort
    }

    fn shapes(&self, sizes: Sizes) -> impl Iterator<Item = Shape> + use<> {
        let odd_even = Shape::OddEven { value_bytes: sizes.value };
        [self.sort_shape(sizes.value), odd_even, Shape::Partition, self.merge_shape(sizes.value)]
            .into_iter()
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        block_size("sort_block_size", self.sort_block_size, arch)?;
        block_size("odd_even_block_size", self.odd_even_block_size, arch)?;
        block_size("partition_block_size", self.partition_block_size, arch)?;
        block_size("merge_block_size", self.merge_block_size, arch)?;
        within("sort_items_per_thread", self.sort_items_per_thread.into(), 1, 127)?;
        within("merge_items_per_thread", self.merge_items_per_thread.into(), 1, 127)?;
        // The odd-even merge counts in 32 bits.
        within("merge_path_above", self.merge_path_above, 0, 1 << 28)?;
        within("stages", self.stages.into(), 1, 4)?;
        let runs = self.runs_per_pass;
        require([2, 4, 8].contains(&runs), "runs_per_pass", || {
            format!("is {runs}, but must be 2, 4 or 8")
        })?;
        fits_lds(
            "sort_items_per_thread",
            self.sort_shape(sizes.value).lds_bytes(sizes, arch),
            arch,
        )?;
        fits_lds(
            "merge_items_per_thread",
            self.merge_shape(sizes.value).lds_bytes(sizes, arch),
            arch,
        )
    }

    fn fitted(mut self, arch: &Arch, made_for: Sizes, sizes: Sizes) -> Self {
        let (from, to) = (made_for.key + made_for.value, sizes.key + sizes.value);
        if to > from {
            for items in [&mut self.sort_items_per_thread, &mut self.merge_items_per_thread] {
                *items = (scaled_items(*items, from, to) - 1) | 1;
            }
        }
        let too_big = |shape: Shape| shape.lds_bytes(sizes, arch) > arch.lds_bytes();
        while too_big(self.sort_shape(sizes.value))
            && shrink_tile(&mut self.sort_block_size, &mut self.sort_items_per_thread)
        {}
        while too_big(self.merge_shape(sizes.value))
            && shrink_tile(&mut self.merge_block_size, &mut self.merge_items_per_thread)
        {}
        self
    }
}
