//! The merge sort's config.

use crate::algorithms::shared::{
    MAX_MOVED_KEY_BYTES, arrival_bytes, check_moved_sizes, tile_bytes,
};
use crate::arch::Arch;
use crate::check::{ConfigError, block_size, fits_lds, require, scaled_items, shrink_tile, within};
use crate::config::{Config, Defaults, Reach, Sizes};
use crate::knobs::knobs;

knobs! {
    /// The shapes of a sort's kernels.
    ///
    /// The sort and merge shapes, `runs_per_pass` and `stages` are compiled in, so they must come from
    /// a tuning table. The other three fields may be changed for any call.
    pub struct MergeSortConfig in "merge_sort" {
        /// Threads per block in the tile sort that comes first.
        sort_block_size: u32,
        /// Items per thread in the tile sort. An odd number avoids LDS bank conflicts.
        sort_items_per_thread: u32,
        /// Threads per block in the merge for small inputs.
        odd_even_block_size: u32,
        /// Threads per block in the kernel that finds merge-path's split points.
        partition_block_size: u32,
        /// Threads per block in merge-path, the merge for large inputs.
        merge_block_size: u32,
        /// Items per thread in merge-path. An odd number avoids LDS bank conflicts.
        merge_items_per_thread: u32,
        /// Merge-path runs when the length is above this, and the odd-even merge otherwise.
        merge_path_above: u64,
        /// The most sorted runs that one pass merges: 2, 4 or 8.
        runs_per_pass: u32,
        /// Tiles that a merge-path block has under way. With more than one, it loads the next while it
        /// merges this one: into registers on AMD, which keeps only one ahead, and else into LDS.
        stages: u32,
    }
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

    /// The bytes of LDS that a block of the tile sort takes.
    pub(super) fn sort_lds(&self, sizes: Sizes) -> usize {
        tile_bytes(sizes, self.sort_block_size, self.sort_items_per_thread, 1) + arrival_bytes(1)
    }

    /// The bytes of LDS that a block of merge-path takes.
    #[doc(hidden)]
    pub fn merge_lds(&self, arch: &Arch, sizes: Sizes) -> usize {
        let (runs, stages) = (self.runs_per_pass, self.stages as usize);
        // With no bulk copies, the next tile waits in registers.
        let tiles = if arch.is_like_amd() { 1 } else { stages };
        tiles * tile_bytes(sizes, self.merge_block_size, self.merge_items_per_thread, runs)
            + stages * arrival_bytes(runs)
    }

    /// Each tile is given as its threads and their items.
    fn plain(sort: [u32; 2], merge: [u32; 2], runs_per_pass: u32, stages: u32) -> Self {
        Self {
            sort_block_size: sort[0],
            sort_items_per_thread: sort[1],
            merge_block_size: merge[0],
            merge_items_per_thread: merge[1],
            runs_per_pass,
            stages,
            odd_even_block_size: 256,
            partition_block_size: 256,
            merge_path_above: 1 << 18,
        }
    }

    fn with_tile_sort_of(self, Self { sort_block_size, sort_items_per_thread, .. }: Self) -> Self {
        Self { sort_block_size, sort_items_per_thread, ..self }
    }

    fn with_merge_of(self, other: Self) -> Self {
        let Self { odd_even_block_size, partition_block_size, .. } = self;
        Self { odd_even_block_size, partition_block_size, merge_path_above: 0, ..other }
            .with_tile_sort_of(self)
    }
}

impl Config for MergeSortConfig {
    const REACH: Reach = Reach::NearestSizes;
    const ROUNDS: usize = 4;

    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        Self::plain([256, 17], [256, 17], 8, 1).fitted(arch, Sizes::of_key(4), sizes)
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
        fits_lds("sort_items_per_thread", self.sort_lds(sizes), arch)?;
        fits_lds("merge_items_per_thread", self.merge_lds(arch, sizes), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        check_moved_sizes(sizes, MAX_MOVED_KEY_BYTES)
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
        while self.sort_lds(sizes) > arch.lds_bytes()
            && shrink_tile(&mut self.sort_block_size, &mut self.sort_items_per_thread)
        {}
        while self.merge_lds(arch, sizes) > arch.lds_bytes()
            && shrink_tile(&mut self.merge_block_size, &mut self.merge_items_per_thread)
        {}
        self
    }

    fn ideas(arch: &Arch, sizes: Sizes) -> Vec<Self> {
        let item_bytes = (sizes.key + sizes.value) as u32;
        let mut configs = Vec::new();
        if arch.is_like_amd() && sizes.key <= 8 {
            // The longest odd rows that leave room for three, two or one block in 64 KiB.
            let tile =
                |threads: u32, bytes: u32| [threads, ((bytes / item_bytes).clamp(1, 31) - 1) | 1];
            let (narrow, wide) = (tile(256, 124), tile(512, 62));
            let tiles = [tile(256, 68), tile(256, 80), tile(512, 40), narrow, wide, tile(1024, 62)];
            configs.extend([3, 5].map(|items| Self::plain([256, items], wide, 8, 1)));
            configs.extend(tiles.map(|tile| Self::plain(tile, tile, 8, 1)));
            configs.extend([narrow, wide].map(|tile| Self::plain(tile, tile, 8, 2)));
        } else if [4, 8].contains(&sizes.key) {
            // NVIDIA's multiprocessors have over three times the shared memory.
            let tile = |threads: u32, bytes: u32| [threads, (bytes / item_bytes) | 1];
            let mut tiles = vec![[512, 9], tile(512, 136), tile(512, 312)];
            for threads in [128, 256] {
                tiles.extend([3, 5, 9].map(|items| [threads, items]));
                tiles.extend(
                    [72, 104, 136, 152, 168, 200, 264, 312, 344].map(|bytes| tile(threads, bytes)),
                );
            }
            configs.extend(tiles.into_iter().map(|tile| Self::plain(tile, tile, 8, 1)));
            let usual = tile(256, 104);
            configs.extend(
                [(4, 1), (8, 2), (4, 2)]
                    .map(|(runs, stages)| Self::plain(usual, usual, runs, stages)),
            );
        }
        configs
    }

    /// The kernels are tuned one at a time, and the tile sort again once the merge is settled.
    fn challengers(self, candidates: Vec<Self>, round: usize, len: u64) -> Vec<Self> {
        let shapes = candidates.into_iter();
        match round {
            1 => {
                // The odd-even merge takes the whole band, if that is short enough to give it a chance.
                let odd_even =
                    (len <= 1 << 20).then_some(Self { merge_path_above: 4 * len, ..self });
                shapes.map(|shape| self.with_merge_of(shape)).chain(odd_even).collect()
            }
            3 if len > self.merge_path_above => [64, 128, 256, 512]
                .map(|partition_block_size| Self { partition_block_size, ..self })
                .into(),
            3 => [64, 128, 256, 512]
                .map(|odd_even_block_size| Self { odd_even_block_size, ..self })
                .into(),
            _ => shapes.map(|shape| self.with_tile_sort_of(shape)).collect(),
        }
    }
}
