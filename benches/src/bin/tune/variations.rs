//! The challengers of a sort's best config so far. Each function varies one of its kernels.

use hipprim::MergeSortConfig;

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

pub fn tile_sorts(
    best: MergeSortConfig,
    shapes: &[MergeSortConfig],
    _len: usize,
) -> Vec<MergeSortConfig> {
    shapes.iter().map(|shape| with_tile_sort(best, shape)).collect()
}

/// Every merge-path shape, and the odd-even merge for the whole band if it is short enough to have a chance.
pub fn merges(
    best: MergeSortConfig,
    shapes: &[MergeSortConfig],
    len: usize,
) -> Vec<MergeSortConfig> {
    let odd_even =
        (len <= 1 << 20).then(|| changed(best, |config| config.merge_path_above = 4 * len as u64));
    odd_even.into_iter().chain(shapes.iter().map(|shape| with_merge(best, shape))).collect()
}

pub fn small_blocks(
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
