//! The compiled-in part of a config, which tells the kernels of one set apart.

use crate::{BlockScan, Sizes, Transfer};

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
    pub fn lds_bytes(self, sizes: Sizes) -> usize {
        match self {
            Self::SortTiles { threads, items, .. } => sort_stage_bytes(sizes, threads, items, 1),
            Self::MergePath { threads, items, runs, stages, .. } => {
                stages as usize * sort_stage_bytes(sizes, threads, items, runs)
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
                let exchanged =
                    if transposes(load) || transposes(store) { threads * (items | 1) } else { 1 };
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

/// A `SortTile` and its `TileLoader`.
fn sort_stage_bytes(sizes: Sizes, threads: u32, items: u32, pieces: u32) -> usize {
    let (threads, items, pieces) = (threads as usize, items as usize, pieces as usize);
    let granule = 16 / power_of_two_factor(sizes.key | sizes.value, 16);
    let capacity = (threads + 1) * items + 2 * pieces * granule;
    let bookkeeping_and_padding =
        20 * pieces + threads / 4 + 64 + 2 * power_of_two_factor(sizes.key, 64);
    capacity * (sizes.key + sizes.value) + bookkeeping_and_padding
}

/// The largest power of two that divides `number` and is at most `most`, itself a power of two.
fn power_of_two_factor(number: usize, most: usize) -> usize {
    1 << (number | most).trailing_zeros()
}
