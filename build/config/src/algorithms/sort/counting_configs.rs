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

/// The LDS for a word of each digit.
pub(super) const DIGIT_WORDS: usize = 2048;

/// The LDS for a few totals of each wave.
pub(super) const TOTALS: usize = 512;

/// The LDS in which a block's waves count digits of so many bits.
fn wave_counters(block_size: u32, bits: u32) -> usize {
    (block_size as usize / 32 * 2) << bits
}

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
    }
}

impl Config for CensusConfig {
    /// A pass's tile then takes a whole number of rounds.
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let items_per_thread = match (has_large_tiles(arch), sizes.key) {
            (true, ..=MAX_EXACT_KEY_BYTES) => 16,
            (true, _) => 8,
            (false, ..=MAX_EXACT_KEY_BYTES) => 22,
            (false, 8) => 12,
            (false, _) => 11,
        };
        Self { items_per_thread }
    }

    fn check(&self, _: &Arch, _: Sizes) -> Result<(), ConfigError> {
        within("items_per_thread", self.items_per_thread.into(), 1, 32)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 1..=MAX_COUNTED_KEY_BYTES, 0..=0)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        [4, 8, 12, 16].map(|items_per_thread| Self { items_per_thread }).into()
    }
}

tile_knobs! {
    /// The shape of a counting pass, which moves the keys into their digits' buckets.
    pub struct CountPassConfig in "count_pass" {}
}

impl CountPassConfig {
    /// The waves' counters, the keys with their digits, and the values take turns in the same LDS.
    pub(super) fn lds_bytes(&self, sizes: Sizes) -> usize {
        let ranking = wave_counters(self.block_size, 8) + DIGIT_WORDS + TOTALS;
        (self.tile() * (sizes.key + 1).max(sizes.value)).max(ranking) + DIGIT_WORDS
    }
}

impl Config for CountPassConfig {
    /// Short scattered writes are a pass's cost, so its tiles are as large as registers allow.
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let (block_size, items_per_thread) =
            match (has_large_tiles(arch), sizes.key.max(sizes.value), sizes.value) {
                (false, 8, _) => (512, 6),
                (false, ..) => (512, 11),
                (true, _, 0) | (true, 8, _) => (256, 32),
                (true, ..) => (256, 40),
            };
        Self { block_size, items_per_thread }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        // There is a thread for each digit.
        within("block_size", self.block_size.into(), 256, 512)?;
        power_of_two("block_size", self.block_size)?;
        // The census counts three tiles in 16 bits.
        within("items_per_thread", self.items_per_thread.into(), 1, 40)?;
        fits_lds("items_per_thread", self.lds_bytes(sizes), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        check_moved_sizes(sizes, MAX_COUNTED_KEY_BYTES)
    }

    fn ideas(_: &Arch, sizes: Sizes) -> Vec<Self> {
        let items =
            [44, 64, 96, 128].map(|bytes: u32| bytes.div_ceil(sizes.key.max(sizes.value) as u32));
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[256, 512], if sizes.key > MAX_EXACT_KEY_BYTES { &items } else { &[] }, make)
    }
}

tile_knobs! {
    /// The shape of the counting sort's last step, which sorts a tile of whole buckets.
    pub struct SpreadConfig in "spread_tiles" {}
}

impl SpreadConfig {
    /// For each of the two kernels.
    pub(super) fn lds_bytes(&self, sizes: Sizes) -> [usize; 2] {
        let sorted = self.tile() * sizes.key.max(sizes.value);
        let passes = wave_counters(self.block_size, 9) + 2 * self.tile();
        [sorted + TOTALS + 64, sorted.max(passes) + 2 * TOTALS]
    }
}

impl Config for SpreadConfig {
    /// A tile holds one of the buckets that two levels make of 2^28 keys, unless that would leave room for
    /// only one block.
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let is_tight = !has_large_tiles(arch) && sizes.key.max(sizes.value) == 8;
        Self { block_size: 256, items_per_thread: if is_tight { 15 } else { 19 } }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        within("block_size", self.block_size.into(), 256, 512)?;
        power_of_two("block_size", self.block_size)?;
        within("items_per_thread", self.items_per_thread.into(), 1, 31)?;
        let [spread, radix] = self.lds_bytes(sizes);
        fits_lds("items_per_thread", spread.max(radix), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        check_moved_sizes(sizes, MAX_COUNTED_KEY_BYTES)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        [(256, 15), (256, 19), (512, 7), (512, 9)]
            .map(|(block_size, items_per_thread)| Self { block_size, items_per_thread })
            .into()
    }
}
