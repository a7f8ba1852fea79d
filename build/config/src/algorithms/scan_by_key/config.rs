//! The scan's config.

use super::{candidates, scan_lds};
use crate::arch::Arch;
use crate::check::{ConfigError, block_size, fits_lds, scaled_items, shrink_tile, within};
use crate::config::{Config, Fields, Sizes};

/// How a scan's tile moves between memory and registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "file",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Transfer {
    /// Each thread moves its own neighbouring items, one by one.
    Direct,
    /// Each thread moves words of up to 16 bytes, or single items where the address forbids that.
    /// Used for both load and store, it is fully coalesced and needs no LDS.
    Vectorize,
    /// The block moves the tile coalesced, and rearranges it in LDS.
    Transpose,
    /// Each wave does that for its own part of the tile.
    WarpTranspose,
}

/// How a block combines the folds of its threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "file",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum BlockScan {
    /// Each wave scans its own lanes, and then the waves' totals are scanned.
    WarpScan,
    /// All the folds go to LDS, where one wave reduces and scans them.
    ReduceThenScan,
}

/// The shape of a scan's kernel.
///
/// `size_limit` may be changed for any call. The rest is compiled in, so it must come from a
/// tuning table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "file",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct ScanByKeyConfig {
    /// Threads per block.
    pub block_size: u32,
    /// Items per thread, at most 64.
    pub items_per_thread: u32,
    /// How values are read.
    pub load: Transfer,
    /// How results are written.
    pub store: Transfer,
    /// How a block combines its threads. Sums of floats, products of 16-bit floats and wide sums of
    /// 64-bit integers always go by waves.
    pub algorithm: BlockScan,
    /// The most items in one launch, rounded down to whole tiles but at least one. It never
    /// changes the results.
    pub size_limit: u64,
}

impl ScanByKeyConfig {
    /// Items in one tile.
    pub fn tile(&self) -> usize {
        self.block_size as usize * self.items_per_thread as usize
    }
}

impl Config for ScanByKeyConfig {
    const ALGORITHM: &'static str = "scan_by_key";

    fn to_fields(&self) -> Fields {
        let (threads, items) = (self.block_size.into(), self.items_per_thread.into());
        let (load, store) = (self.load as u64, self.store as u64);
        [threads, items, load, store, self.algorithm as u64, self.size_limit, 0, 0, 0]
    }

    fn from_fields(fields: &Fields) -> Self {
        use Transfer::{Direct, Transpose, Vectorize, WarpTranspose};
        let transfer = |field: u64| [Direct, Vectorize, Transpose, WarpTranspose][field as usize];
        Self {
            block_size: fields[0] as u32,
            items_per_thread: fields[1] as u32,
            load: transfer(fields[2]),
            store: transfer(fields[3]),
            algorithm: [BlockScan::WarpScan, BlockScan::ReduceThenScan][fields[4] as usize],
            size_limit: fields[5],
        }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        // A thread keeps its segment heads in one word.
        within("items_per_thread", self.items_per_thread.into(), 1, 64)?;
        fits_lds("items_per_thread", scan_lds(self, sizes.value), arch)
    }

    fn fitted(mut self, arch: &Arch, made_for: Sizes, sizes: Sizes) -> Self {
        self.items_per_thread = scaled_items(self.items_per_thread, made_for.value, sizes.value);
        while scan_lds(&self, sizes.value) > arch.lds_bytes()
            && shrink_tile(&mut self.block_size, &mut self.items_per_thread)
        {}
        self
    }

    fn ideas(arch: &Arch, sizes: Sizes) -> Vec<Self> {
        candidates::ideas(arch, sizes)
    }
}
