//! The shapes that the tuner tries for a sort.

use super::config::MergeSortConfig;
use crate::arch::Arch;
use crate::config::Sizes;

/// Configs whose tile sort and merge the tuner mixes freely. Empty for sizes that it leaves alone.
pub(super) fn ideas(arch: &Arch, sizes: Sizes) -> Vec<MergeSortConfig> {
    let item_bytes = (sizes.key + sizes.value) as u32;
    let config =
        |sort: [u32; 2], merge: [u32; 2], runs_per_pass: u32, stages: u32| MergeSortConfig {
            sort_block_size: sort[0],
            sort_items_per_thread: sort[1],
            merge_block_size: merge[0],
            merge_items_per_thread: merge[1],
            runs_per_pass,
            stages,
            odd_even_block_size: 256,
            partition_block_size: 256,
            merge_path_above: 0,
        };
    let mut configs = Vec::new();
    if arch.is_like_amd() && sizes.key <= 8 {
        // The longest odd rows that leave room for three, two or one block in 64 KiB.
        let tile =
            |threads: u32, bytes: u32| [threads, ((bytes / item_bytes).clamp(1, 31) - 1) | 1];
        let (narrow, wide) = (tile(256, 124), tile(512, 62));
        let tiles = [tile(256, 68), tile(256, 80), tile(512, 40), narrow, wide, tile(1024, 62)];
        configs.extend([3, 5].map(|items| config([256, items], wide, 8, 1)));
        configs.extend(tiles.map(|tile| config(tile, tile, 8, 1)));
        configs.extend([narrow, wide].map(|tile| config(tile, tile, 8, 2)));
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
        configs.extend(tiles.into_iter().map(|tile| config(tile, tile, 8, 1)));
        let usual = tile(256, 104);
        configs.extend(
            [(4, 1), (8, 2), (4, 2)].map(|(runs, stages)| config(usual, usual, runs, stages)),
        );
    }
    configs
}
