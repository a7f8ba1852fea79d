//! The shapes that the tuner tries, and that the `tuner-candidates` feature builds.

use crate::{Arch, BlockScan, Config, MergeSortConfig, ScanByKeyConfig, Sizes, Transfer};

/// Configs whose tile sort and merge the tuner mixes freely. Empty for sizes that it leaves alone.
pub fn merge_sort(arch: &Arch, sizes: Sizes) -> Vec<MergeSortConfig> {
    let item_bytes = (sizes.key + sizes.value) as u32;
    let config = |sort: [u32; 2], [threads, items]: [u32; 2], runs: u32, stages: u32| {
        MergeSortConfig::from_parts(sort, [threads, items, runs, stages], [256, 256], 0)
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
    workable(configs, arch, sizes)
}

/// Scan configs, for values of 4 and 8 bytes.
pub fn scan_by_key(arch: &Arch, sizes: Sizes) -> Vec<ScanByKeyConfig> {
    if ![4, 8].contains(&sizes.value) {
        return Vec::new();
    }
    let items = |thread_bytes: u32| thread_bytes / sizes.value as u32;
    let config = |threads: u32, items: u32, method: Transfer| {
        ScanByKeyConfig::from_parts(
            [threads, items],
            [method; 2],
            BlockScan::WarpScan,
            u32::MAX.into(),
        )
    };
    let thread_bytes: &[u32] = if arch.is_like_amd() {
        &[16, 32, 64, 96, 128, 192]
    } else {
        &[16, 32, 64, 96, 128, 192, 256, 320]
    };
    let mut configs = Vec::new();
    for threads in [128, 256, 512] {
        configs.extend(
            thread_bytes.iter().map(|&bytes| config(threads, items(bytes), Transfer::Vectorize)),
        );
    }
    configs.extend([64, 96].map(|bytes| config(256, items(bytes) - 1, Transfer::WarpTranspose)));
    workable(configs, arch, sizes)
}

fn workable<C: Config>(configs: Vec<C>, arch: &Arch, sizes: Sizes) -> Vec<C> {
    let mut kept = Vec::new();
    for config in configs {
        if config.check(arch, sizes).is_ok() && !kept.contains(&config) {
            kept.push(config);
        }
    }
    kept
}
