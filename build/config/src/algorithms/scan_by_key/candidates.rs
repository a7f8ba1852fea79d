//! The shapes that the tuner tries for a scan.

use super::config::{BlockScan, ScanByKeyConfig, Transfer};
use crate::arch::Arch;
use crate::config::Sizes;

/// Empty but for values of 4 and 8 bytes.
pub(super) fn ideas(arch: &Arch, sizes: Sizes) -> Vec<ScanByKeyConfig> {
    if ![4, 8].contains(&sizes.value) {
        return Vec::new();
    }
    let items = |thread_bytes: u32| thread_bytes / sizes.value as u32;
    let config = |block_size: u32, items_per_thread: u32, method: Transfer| ScanByKeyConfig {
        block_size,
        items_per_thread,
        load: method,
        store: method,
        algorithm: BlockScan::WarpScan,
        size_limit: u32::MAX.into(),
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
    configs
}
