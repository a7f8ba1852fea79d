//! The merge sort's config.

use super::{MAX_MOVED_KEY_BYTES, MOVED_VALUE_BYTES, candidates, merge_lds, sort_lds};
use crate::arch::Arch;
use crate::check::{ConfigError, block_size, fits_lds, require, scaled_items, shrink_tile, within};
use crate::config::{Config, Fields, Sizes};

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
}

impl Config for MergeSortConfig {
    const ALGORITHM: &'static str = "merge_sort";

    fn to_fields(&self) -> Fields {
        [
            self.sort_block_size.into(),
            self.sort_items_per_thread.into(),
            self.merge_block_size.into(),
            self.merge_items_per_thread.into(),
            self.runs_per_pass.into(),
            self.stages.into(),
            self.odd_even_block_size.into(),
            self.partition_block_size.into(),
            self.merge_path_above,
        ]
    }

    fn from_fields(fields: &Fields) -> Self {
        Self {
            sort_block_size: fields[0] as u32,
            sort_items_per_thread: fields[1] as u32,
            merge_block_size: fields[2] as u32,
            merge_items_per_thread: fields[3] as u32,
            runs_per_pass: fields[4] as u32,
            stages: fields[5] as u32,
            odd_even_block_size: fields[6] as u32,
            partition_block_size: fields[7] as u32,
            merge_path_above: fields[8],
        }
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
        fits_lds("sort_items_per_thread", sort_lds(self, sizes), arch)?;
        fits_lds("merge_items_per_thread", merge_lds(self, arch, sizes), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        require(
            sizes.key <= MAX_MOVED_KEY_BYTES && MOVED_VALUE_BYTES.contains(&sizes.value),
            "key_bytes",
            || {
                format!(
                    "must be at most {MAX_MOVED_KEY_BYTES} and `value_bytes` one of {MOVED_VALUE_BYTES:?}, as other sizes are sorted by index"
                )
            },
        )
    }

    fn fitted(mut self, arch: &Arch, made_for: Sizes, sizes: Sizes) -> Self {
        let (from, to) = (made_for.key + made_for.value, sizes.key + sizes.value);
        if to > from {
            for items in [&mut self.sort_items_per_thread, &mut self.merge_items_per_thread] {
                *items = (scaled_items(*items, from, to) - 1) | 1;
            }
        }
        // Larger keys have costlier orders, beside which a ring in registers would spill.
        if sizes.key > made_for.key && arch.is_like_amd() {
            self.stages = 1;
        }
        while sort_lds(&self, sizes) > arch.lds_bytes()
            && shrink_tile(&mut self.sort_block_size, &mut self.sort_items_per_thread)
        {}
        while merge_lds(&self, arch, sizes) > arch.lds_bytes()
            && shrink_tile(&mut self.merge_block_size, &mut self.merge_items_per_thread)
        {}
        self
    }

    fn ideas(arch: &Arch, sizes: Sizes) -> Vec<Self> {
        candidates::ideas(arch, sizes)
    }
}
