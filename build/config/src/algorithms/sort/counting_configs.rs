//! The counting sort's configs.

use crate::algorithms::shared::{check_moved_sizes, elementwise_knobs};
use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, fits_lds, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Reach, Sizes, every_pair};
use crate::knobs::{knobs, tile_knobs};

/// Wider keys are always merged.
pub const MAX_COUNTED_KEY_BYTES: usize = 8;

/// Keys of up to this size have a bucket each, so counting alone sorts them.
pub const MAX_EXACT_KEY_BYTES: usize = 2;

/// The LDS for the map from keys to buckets, and for a counter of each digit.
pub(super) const CELLS_AND_DIGITS: usize = 4096 + 2048 + 256;

fn has_large_tiles(arch: &Arch) -> bool {
    arch.backend() == Backend::Cuda && arch.lds_bytes() > 128 << 10
}

knobs! {
    /// When `sort` counts its keys into buckets, and does not merge them.
    pub struct CountingThreshold in "counting" {
        /// The length from which counting pays for its many launches.
        counting_from: u64,
    }
}

impl Config for CountingThreshold {
    const REACH: Reach = Reach::Threshold;

    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let counting_from = match sizes.key {
            // This lets plain tests take both ways.
            _ if arch.backend() == Backend::Host => 1 << 16,
            ..=MAX_EXACT_KEY_BYTES => 1 << 19,
            4 if sizes.value == 0 && arch.is_like_amd() => 1 << 24,
            4 if sizes.value == 0 => 1 << 25,
            8 if sizes.value == 0 => 1 << 23,
            _ => 1 << 22,
        };
        Self { counting_from }
    }

    fn check(&self, _: &Arch, _: Sizes) -> Result<(), ConfigError> {
        Ok(())
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        check_moved_sizes(sizes, MAX_COUNTED_KEY_BYTES)
    }
}

elementwise_knobs! {
    /// The shape of the kernel that writes out one-byte keys from their counts.
    pub struct WriteCountedConfig in "write_counted" = [256, 64];
}

knobs! {
    /// The shape of the census, which counts the keys of each digit. A block has a thread for each digit.
    pub struct CensusConfig in "census" {
        /// The keys that a thread loads at once.
        items_per_thread: u32,
        /// The most blocks for each compute unit. They share all the keys among them.
        blocks_per_unit: u32,
    }
}

impl Config for CensusConfig {
    fn formula(_: &impl Defaults, _: &Arch, _: Sizes) -> Self {
        Self { items_per_thread: 16, blocks_per_unit: 16 }
    }

    fn check(&self, _: &Arch, _: Sizes) -> Result<(), ConfigError> {
        within("items_per_thread", self.items_per_thread.into(), 1, 32)?;
        within("blocks_per_unit", self.blocks_per_unit.into(), 1, 1024)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 1..=MAX_COUNTED_KEY_BYTES, 0..=0)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        every_pair(&[4, 8, 16], &[8, 16], |blocks_per_unit, items_per_thread| Self {
            items_per_thread,
            blocks_per_unit,
        })
    }
}

tile_knobs! {
    /// The shape of a counting pass, which moves the keys by one digit of their buckets.
    pub struct CountPassConfig in "count_pass" {}
}

impl CountPassConfig {
    /// The keys, the values and the waves' counters take turns in the same LDS.
    pub(super) fn lds_bytes(&self, sizes: Sizes) -> usize {
        let counters = 64 * self.block_size as usize;
        (self.tile() * sizes.key.max(sizes.value)).max(counters) + CELLS_AND_DIGITS
    }
}

impl Config for CountPassConfig {
    /// Short scattered writes are a pass's cost, so its tiles are as large as registers allow.
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let (block_size, items_per_thread) =
            match (has_large_tiles(arch), sizes.key.max(sizes.value), sizes.value) {
                (false, 8, _) => (256, 12),
                (false, ..) => (256, 24),
                (true, _, 0) => (256, 32),
                (true, 8, _) => (512, 24),
                (true, ..) => (256, 40),
            };
        Self { block_size, items_per_thread }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        // There is a thread for each digit.
        within("block_size", self.block_size.into(), 256, 512)?;
        power_of_two("block_size", self.block_size)?;
        within("items_per_thread", self.items_per_thread.into(), 1, 64)?;
        fits_lds("items_per_thread", self.lds_bytes(sizes), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        check_moved_sizes(sizes, MAX_COUNTED_KEY_BYTES)
    }

    fn ideas(_: &Arch, sizes: Sizes) -> Vec<Self> {
        let items = [64, 96, 128, 192].map(|bytes| bytes / sizes.key.max(sizes.value) as u32);
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[256, 512], if sizes.key > MAX_EXACT_KEY_BYTES { &items } else { &[] }, make)
    }
}

tile_knobs! {
    /// The shape of the counting sort's last step, which sorts a tile of whole buckets.
    pub struct SpreadConfig in "spread_tiles" {}
}

impl SpreadConfig {
    pub(super) fn lds_bytes(&self, sizes: Sizes) -> usize {
        const TOTALS: usize = 512;
        self.tile() * sizes.key.max(sizes.value) + TOTALS
    }
}

impl Config for SpreadConfig {
    /// A tile holds one of the buckets that 2^28 keys make.
    fn formula(_: &impl Defaults, arch: &Arch, _: Sizes) -> Self {
        let (block_size, items_per_thread) =
            if has_large_tiles(arch) { (256, 19) } else { (512, 9) };
        Self { block_size, items_per_thread }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        within("block_size", self.block_size.into(), 128, 512)?;
        power_of_two("block_size", self.block_size)?;
        within("items_per_thread", self.items_per_thread.into(), 1, 31)?;
        fits_lds("items_per_thread", self.lds_bytes(sizes), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        check_moved_sizes(sizes, MAX_COUNTED_KEY_BYTES)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        [(256, 9), (256, 19), (512, 9), (512, 13)]
            .map(|(block_size, items_per_thread)| Self { block_size, items_per_thread })
            .into()
    }
}
