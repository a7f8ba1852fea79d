//! Picks a sort's rows by timing: the best config so far meets challengers that vary one of its kernels.

use anyhow::Result;
use bytemuck::Pod;
use hipprim::{Key, MergeSort, MergeSortConfig, Order};
use hipprim_config::config::{Config, Sizes};
use hipprim_config::table::Row;

use super::workload::SortWorkload;
use crate::inputs::{FromBits, Pattern};
use crate::tuner::Tuner;
use crate::workload::Workload;

/// # Safety
///
/// As for `SortWorkload::new`.
pub unsafe fn sort_rows<K: Key + FromBits, V: Pod + Send>(
    tuner: &Tuner,
    types: &str,
) -> Result<Vec<Row>> {
    let (arch, sizes) =
        (tuner.stream.device().arch(), Sizes { key: size_of::<K>(), value: size_of::<V>() });
    let shapes = MergeSortConfig::candidates(arch, sizes);
    let default = |len| MergeSort::new().default_config::<K, V>(len, arch);
    tuner.rows(&format!("merge {types}"), sizes, default, |len, mut best, contenders| {
        // SAFETY: passed on to the caller.
        let mut workload = unsafe {
            SortWorkload::<K, V, _>::new(
                &tuner.stream,
                types,
                Order::Ascending,
                Pattern::Random,
                len,
            )?
        };
        workload.check(contenders)?;
        best.merge_path_above = if len as u64 > best.merge_path_above { 0 } else { 4 * len as u64 };
        // The stages are timed one at a time, and the tile sort again once the merge is settled.
        for vary in [tile_sorts, merges, tile_sorts, small_blocks] {
            best = tuner.fastest(&mut workload, best, vary(best, &shapes, len))?;
        }
        Ok(best)
    })
}

pub fn changed(
    mut config: MergeSortConfig,
    change: impl FnOnce(&mut MergeSortConfig),
) -> MergeSortConfig {
    change(&mut config);
    config
}

pub fn with_tile_sort(config: MergeSortConfig, shape: &MergeSortConfig) -> MergeSortConfig {
    changed(config, |config| {
        (config.sort_block_size, config.sort_items_per_thread) =
            (shape.sort_block_size, shape.sort_items_per_thread)
    })
}

/// It takes merge-path at every length.
pub fn with_merge(config: MergeSortConfig, shape: &MergeSortConfig) -> MergeSortConfig {
    changed(config, |config| {
        (config.merge_block_size, config.merge_items_per_thread) =
            (shape.merge_block_size, shape.merge_items_per_thread);
        (config.runs_per_pass, config.stages, config.merge_path_above) =
            (shape.runs_per_pass, shape.stages, 0);
    })
}

fn tile_sorts(
    best: MergeSortConfig,
    shapes: &[MergeSortConfig],
    _len: usize,
) -> Vec<MergeSortConfig> {
    shapes.iter().map(|shape| with_tile_sort(best, shape)).collect()
}

/// Every merge-path shape, and the odd-even merge for the whole band if it is short enough to have a chance.
fn merges(best: MergeSortConfig, shapes: &[MergeSortConfig], len: usize) -> Vec<MergeSortConfig> {
    let odd_even =
        (len <= 1 << 20).then(|| changed(best, |config| config.merge_path_above = 4 * len as u64));
    odd_even.into_iter().chain(shapes.iter().map(|shape| with_merge(best, shape))).collect()
}

fn small_blocks(
    best: MergeSortConfig,
    _shapes: &[MergeSortConfig],
    len: usize,
) -> Vec<MergeSortConfig> {
    let with = |threads: u32| {
        changed(best, |config| {
            let is_merge_path = len as u64 > config.merge_path_above;
            *(if is_merge_path {
                &mut config.partition_block_size
            } else {
                &mut config.odd_even_block_size
            }) = threads;
        })
    };
    [64, 128, 256, 512].map(with).into()
}
