//! The scans' configs.

use super::reduce::{MAX_OUTPUT_BYTES, check_tile, plain_tile, wave_folds};
use crate::arch::Arch;
use crate::check::{
    ConfigError, block_size, fits_lds, power_of_two_factor, scaled_items, shrink_tile,
    sizes_within, within,
};
use crate::config::{Config, Defaults, Reach, Sizes, every_pair};
use crate::knobs::{choices, tile_knobs};

choices! {
    /// How a scan's tile moves between memory and registers.
    pub enum Transfer {
        /// Each thread moves its own neighbouring items, one by one.
        Direct = "direct",
        /// Each thread moves words of up to 16 bytes, or single items where the address forbids that.
        /// Used for both load and store, it is fully coalesced and needs no LDS.
        Vectorize = "vectorize",
        /// The block moves the tile coalesced, and rearranges it in LDS.
        Transpose = "transpose",
        /// Each wave does that for its own part of the tile.
        WarpTranspose = "warp_transpose",
    }
}

choices! {
    /// How a block combines the totals of its threads.
    pub enum BlockScan {
        /// Each wave scans its own lanes, and then the waves' totals are scanned.
        WarpScan = "warp_scan",
        /// All the totals go to LDS, where one wave reduces and scans them.
        ReduceThenScan = "reduce_then_scan",
    }
}

tile_knobs! {
    /// The shape of a scan's kernel. A thread can have at most 64 items.
    ///
    /// `size_limit` may be changed for any call. The rest is compiled in, so it must come from a
    /// tuning table.
    pub struct ScanByKeyConfig in "scan_by_key" {
        /// How values are read.
        load: Transfer,
        /// How results are written.
        store: Transfer,
        /// How a block combines its threads. Sums of floats, products of 16-bit floats and wide sums of
        /// 64-bit integers always go by waves.
        algorithm: BlockScan,
        /// The most items in one launch, rounded down to whole tiles but at least one. It never
        /// changes the results.
        size_limit: u64,
    }
}

fn plain(block_size: u32, items_per_thread: u32, method: Transfer) -> ScanByKeyConfig {
    let (algorithm, size_limit) = (BlockScan::WarpScan, u32::MAX.into());
    ScanByKeyConfig {
        block_size,
        items_per_thread,
        load: method,
        store: method,
        algorithm,
        size_limit,
    }
}

impl Config for ScanByKeyConfig {
    const REACH: Reach = Reach::NearestSizes;

    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        plain(256, 16, Transfer::Vectorize).fitted(arch, Sizes::of_value(4), sizes)
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        // A thread keeps a bit for each item in one word.
        within("items_per_thread", self.items_per_thread.into(), 1, 64)?;
        fits_lds("items_per_thread", scan_lds(self, sizes.value), arch)
    }

    fn check_sizes(_: Sizes) -> Result<(), ConfigError> {
        Ok(())
    }

    fn fitted(mut self, arch: &Arch, made_for: Sizes, sizes: Sizes) -> Self {
        self.items_per_thread = scaled_items(self.items_per_thread, made_for.value, sizes.value);
        while scan_lds(&self, sizes.value) > arch.lds_bytes()
            && shrink_tile(&mut self.block_size, &mut self.items_per_thread)
        {}
        self
    }

    fn ideas(arch: &Arch, sizes: Sizes) -> Vec<Self> {
        if ![4, 8].contains(&sizes.value) {
            return Vec::new();
        }
        let items = [16, 32, 64, 96, 128, 192, 256, 320].map(|bytes| bytes / sizes.value as u32);
        let tried = &items[..if arch.is_like_amd() { 6 } else { 8 }];
        let mut configs = every_pair(&[128, 256, 512], tried, |threads, items| {
            plain(threads, items, Transfer::Vectorize)
        });
        configs
            .extend(items[2..4].iter().map(|even| plain(256, even - 1, Transfer::WarpTranspose)));
        configs
    }
}

/// The neighbouring items that a thread moves as one word: see `hip/hipprim/block/register_tile.h`.
pub fn run_len(items_per_thread: u32, value_bytes: usize) -> usize {
    power_of_two_factor(items_per_thread as usize, 16 / power_of_two_factor(value_bytes, 16).max(2))
}

tile_knobs! {
    /// The shape of the scan of rows that fit in its tile. Its `value_bytes` is the size of an output, and
    /// its bands go by the length of a row.
    pub struct ScanRowsConfig in "scan_rows" {}
}

impl Config for ScanRowsConfig {
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let [block_size, items_per_thread] = plain_tile(arch, sizes.value);
        Self { block_size, items_per_thread }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        check_tile(self.block_size, self.items_per_thread)?;
        fits_lds("block_size", wave_folds(self.block_size, sizes.value), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 1..=MAX_OUTPUT_BYTES)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[128, 256], &[8, 16, 32], make)
    }
}

pub(super) fn scan_lds(config: &ScanByKeyConfig, value_bytes: usize) -> usize {
    let (threads, items) = (config.block_size as usize, config.items_per_thread as usize);
    let methods = [config.load, config.store];
    let is_vectorized = methods == [Transfer::Vectorize; 2];
    let run = if is_vectorized { run_len(config.items_per_thread, value_bytes) } else { items };
    let folds = match config.algorithm {
        BlockScan::WarpScan => threads / 32,
        BlockScan::ReduceThenScan => threads * (items / run),
    };
    let exchanged =
        if methods.contains(&Transfer::Transpose) || methods.contains(&Transfer::WarpTranspose) {
            threads * (items | 1)
        } else if is_vectorized && config.algorithm == BlockScan::WarpScan && run > 1 {
            threads * run + 16
        } else {
            1
        };
    let alignment = power_of_two_factor(value_bytes, 256);
    let head_bits = threads * items / 8;
    let padding = 3 * alignment.max(4);
    folds * (value_bytes + alignment) + head_bits.max(exchanged * value_bytes) + padding
}
