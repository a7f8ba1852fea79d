//! The shapes that the tuner tries, and that the `tuner-candidates` feature builds.

use crate::{Arch, Backend, BlockScan, Config, MergeSortConfig, ScanByKeyConfig, Sizes, Transfer};

/// Configs whose tile sort and merge the tuner mixes freely. Empty for sizes that it leaves alone.
pub fn merge_sort(arch: &Arch, sizes: Sizes) -> Vec<MergeSortConfig> {
    if ![4, 8].contains(&sizes.key) {
        return Vec::new();
    }
    let item_bytes = (sizes.key + sizes.value) as u32;
    let odd_items = |thread_bytes: u32| (thread_bytes / item_bytes) | 1;
    let config = |threads: u32, items: u32, runs: u32, stages: u32| {
        MergeSortConfig::from_parts([threads, items], [threads, items, runs, stages], [256, 128], 0)
    };
    // NVIDIA's multiprocessors have over three times the shared memory.
    let thread_bytes: &[u32] = match arch.backend() {
        Backend::Cuda => &[72, 104, 136, 152, 168, 200, 264, 312, 344],
        _ => &[56, 88, 120, 184],
    };
    let mut configs = Vec::new();
    for threads in [128, 256] {
        configs.extend([3, 5, 9].map(|items| config(threads, items, 8, 1)));
        configs.extend(thread_bytes.iter().map(|&bytes| config(threads, odd_items(bytes), 8, 1)));
    }
    configs.extend([
        config(512, 9, 8, 1),
        config(512, odd_items(136), 8, 1),
        config(512, odd_items(312), 8, 1),
    ]);
    configs.extend(
        [(4, 1), (8, 2), (4, 2)]
            .map(|(runs, stages)| config(256, odd_items(thread_bytes[1]), runs, stages)),
    );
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
    let thread_bytes: &[u32] = match arch.backend() {
        Backend::Cuda => &[16, 32, 64, 96, 128, 192, 256, 320],
        _ => &[16, 32, 64, 96, 128, 192],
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
