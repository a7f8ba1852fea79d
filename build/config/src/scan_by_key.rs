//! The scan's config.

use crate::check::{block_size, fits_lds, scaled_items, shrink_tile, within};
use crate::{Arch, Config, ConfigError, Row, Shape, Sizes, Table};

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
    /// How a block combines its threads.
    pub algorithm: BlockScan,
    /// The most items in one launch, rounded down to whole tiles but at least one. It never
    /// changes the results.
    pub size_limit: u64,
}

impl ScanByKeyConfig {
    #[doc(hidden)]
    pub const fn from_parts(
        tile: [u32; 2],
        transfers: [Transfer; 2],
        algorithm: BlockScan,
        size_limit: u64,
    ) -> Self {
        Self {
            block_size: tile[0],
            items_per_thread: tile[1],
            load: transfers[0],
            store: transfers[1],
            algorithm,
            size_limit,
        }
    }

    /// Items in one tile.
    pub fn tile(&self) -> usize {
        self.block_size as usize * self.items_per_thread as usize
    }

    #[doc(hidden)]
    pub fn shape(&self) -> Shape {
        Shape::Scan {
            threads: self.block_size,
            items: self.items_per_thread,
            load: self.load,
            store: self.store,
            algorithm: self.algorithm,
        }
    }
}

impl Config for ScanByKeyConfig {
    const ALGORITHM: &'static str = "scan_by_key";

    fn rows(table: &Table) -> &[Row<Self>] {
        &table.scan_by_key
    }

    fn shapes(&self, _: Sizes) -> impl Iterator<Item = Shape> + use<> {
        std::iter::once(self.shape())
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        // A thread keeps its segment heads in one word.
        within("items_per_thread", self.items_per_thread.into(), 1, 64)?;
        fits_lds("items_per_thread", self.shape().lds_bytes(sizes, arch), arch)
    }

    fn fitted(mut self, arch: &Arch, made_for: Sizes, sizes: Sizes) -> Self {
        self.items_per_thread = scaled_items(self.items_per_thread, made_for.value, sizes.value);
        while self.shape().lds_bytes(sizes, arch) > arch.lds_bytes()
            && shrink_tile(&mut self.block_size, &mut self.items_per_thread)
        {}
        self
    }
}
