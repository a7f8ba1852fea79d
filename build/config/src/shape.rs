//! The compiled-in part of a config, which tells the kernels of one set apart.

use crate::{Arch, BlockScan, Sizes, Transfer};

/// One kernel of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Shape {
    SortTiles { value_bytes: usize, threads: u32, items: u32 },
    OddEven { value_bytes: usize },
    Partition,
    MergePath { value_bytes: usize, threads: u32, items: u32, runs: u32, stages: u32 },
    Scan { threads: u32, items: u32, load: Transfer, store: Transfer, algorithm: BlockScan },
    MarkHeads,
    Fill,
    Permute,
    Repeat,
    UndoPass,
}

impl Shape {
    /// A close upper bound on the kernel's LDS. The C++ build fails if it is ever too low.
    pub fn lds_bytes(self, sizes: Sizes, arch: &Arch) -> usize {
        match self {
            Self::SortTiles { threads, items, .. } => {
                sort_tile_bytes(sizes, threads, items, 1) + arrival_bytes(1)
            }
            Self::MergePath { threads, items, runs, stages, .. } => {
                // With no bulk copies, the next tile waits in registers.
                let tiles = if arch.is_like_amd() { 1 } else { stages as usize };
                tiles * sort_tile_bytes(sizes, threads, items, runs)
                    + stages as usize * arrival_bytes(runs)
            }
            Self::Scan { threads, items, load, store, algorithm } => {
                let (threads, items) = (threads as usize, items as usize);
                let rows = match [load, store] {
                    [Transfer::Vectorize, Transfer::Vectorize] => {
                        items
                            / power_of_two_factor(
                                items,
                                16 / power_of_two_factor(sizes.value, 16).max(2),
                            )
                    }
                    _ => 1,
                };
                let folds = match algorithm {
                    BlockScan::WarpScan => threads / 32,
                    BlockScan::ReduceThenScan => threads * rows,
                };
                let transposes =
                    |method| matches!(method, Transfer::Transpose | Transfer::WarpTranspose);
                let is_vectorized = [load, store] == [Transfer::Vectorize; 2];
                let exchanged = if transposes(load) || transposes(store) {
                    threads * (items | 1)
                } else if is_vectorized && algorithm == BlockScan::WarpScan && rows < items {
                    threads * items / rows + 16
                } else {
                    1
                };
                let alignment = power_of_two_factor(sizes.value, 256).max(4);
                folds * (sizes.value + alignment) + exchanged * sizes.value + 3 * alignment
            }
            Self::OddEven { .. }
            | Self::Partition
            | Self::MarkHeads
            | Self::Fill
            | Self::Permute
            | Self::Repeat
            | Self::UndoPass => 1,
        }
    }
}

/// A `SortTile`, with its padding.
fn sort_tile_bytes(sizes: Sizes, threads: u32, items: u32, pieces: u32) -> usize {
    let (threads, items, pieces) = (threads as usize, items as usize, pieces as usize);
    let granule = 16 / power_of_two_factor(sizes.key | sizes.value, 16);
    let capacity = (threads + 1) * items + 2 * pieces * granule;
    let seams_and_padding = threads / 4 + 40 + 2 * power_of_two_factor(sizes.key, 64);
    capacity * (sizes.key + sizes.value) + seams_and_padding
}

/// An `Arrival`.
fn arrival_bytes(pieces: u32) -> usize {
    20 * pieces as usize + 24
}

/// The largest power of two that divides `number` and is at most `most`, itself a power of two.
fn power_of_two_factor(number: usize, most: usize) -> usize {
    1 << (number | most).trailing_zeros()
}
