//! Every config field, through the tiny tiles of `tuning.toml`.

use hipprim::{
    BlockScan, MergeSort, MergeSortConfig, Order, ScanByKey, ScanByKeyConfig, Stream, Transfer,
};
use hipprim_tests::functors::{Compose, LESS, SumUnlessPoison, affine_maps, compose};
use hipprim_tests::{around, assert_holds, data, dirty_scratch, reference, stream};

use crate::fold::scan;

pub fn tiny_sort_configs(stream: &Stream) -> Vec<MergeSortConfig> {
    let mut configs =
        MergeSort::new().order(LESS).built_configs::<u32, u32>(stream.device().arch());
    configs.retain(|config| {
        config.sort_tile() <= 384
            && config.partition_block_size == 64
            && config.odd_even_block_size == 64
    });
    assert_eq!(configs.iter().map(|config| config.stages).collect::<Vec<_>>(), [1, 2, 3]);
    configs
}

/// The rows built on request follow the defaults.
pub fn tiny_scan_configs<V: bytemuck::Pod>(
    stream: &Stream,
    op: impl hipprim::Operator<V>,
) -> Vec<ScanByKeyConfig> {
    let mut configs = ScanByKey::new().built_configs::<u32, V>(op, stream.device().arch());
    let configs = configs.split_off(configs.len() - 4);
    for method in
        [Transfer::Direct, Transfer::Vectorize, Transfer::Transpose, Transfer::WarpTranspose]
    {
        assert!(
            configs.iter().any(|config| config.load == method)
                && configs.iter().any(|config| config.store == method)
        );
    }
    assert!(
        [BlockScan::WarpScan, BlockScan::ReduceThenScan]
            .iter()
            .all(|&algorithm| configs.iter().any(|config| config.algorithm == algorithm))
    );
    configs
}

pub fn check_sort(stream: &Stream, keys: &[u32], config: MergeSortConfig) {
    let sort = MergeSort::new().order(LESS).config(config);
    let mut scratch = dirty_scratch(
        stream,
        &sort.argsort_layout::<u32, u32>(keys.len(), stream.device().arch()).unwrap(),
    );
    let mut indices = stream.zeros(keys.len()).unwrap();
    sort.scratch(&mut scratch)
        .argsort(stream, &stream.upload(keys).unwrap(), &mut indices)
        .unwrap();
    assert_holds(
        &indices,
        &reference::argsort(keys, Order::Ascending),
        format_args!("{} keys, {config:?}", keys.len()),
    );
}

#[test]
fn sorts_at_each_number_of_levels() {
    let stream = stream();
    for mut config in tiny_sort_configs(&stream) {
        let tile = config.sort_tile();
        for len in around((0..8).map(|level| tile << level).filter(|&len| len < 10_000)) {
            for (merge_path_above, block_size) in [(len - 1, 64), (len, 192)] {
                (config.merge_path_above, config.odd_even_block_size) =
                    (merge_path_above as u64, block_size);
                config.partition_block_size = 64 << (len % 3);
                check_sort(&stream, &data::keys(len, len as u64), config);
            }
        }
    }
}

/// With few compute units, as the host and CI's simulator have, each block goes round its ring and
/// each partition wave takes several tiles. `heavy.rs` does the same for large GPUs.
#[test]
fn the_ring_of_stages_wraps() {
    let stream = stream();
    let tiles = 140;
    for config in tiny_sort_configs(&stream) {
        check_sort(&stream, &data::keys(tiles * config.merge_tile(), 1), config);
    }
}

#[test]
fn scans_by_every_method_and_size_limit() {
    let stream = stream();
    let lengths_and_limits = |config: ScanByKeyConfig| {
        let tile = config.tile();
        around([1, tile, 3 * tile])
            .into_iter()
            .zip([0, tile, 2 * tile + 1, usize::MAX].into_iter().cycle())
            .map(move |(len, limit)| {
                let mut config = config;
                config.size_limit = limit as u64;
                (len, config)
            })
    };
    for (len, config) in
        tiny_scan_configs(&stream, SumUnlessPoison {}).into_iter().flat_map(lengths_and_limits)
    {
        for mean_len in [2, 700] {
            let values = data::small(len, 1..=100, 2, |n| n as u32);
            scan::check(
                &stream,
                &data::segments::<u32>(len, mean_len, 3),
                &values,
                5,
                (SumUnlessPoison {}, u32::wrapping_add),
                Some(config),
            );
        }
    }
    for (len, config) in
        tiny_scan_configs(&stream, Compose {}).into_iter().flat_map(lengths_and_limits)
    {
        for mean_len in [2, 700] {
            scan::check(
                &stream,
                &data::segments::<u32>(len, mean_len, 4),
                &affine_maps(len),
                affine_maps(1)[0],
                (Compose {}, compose),
                Some(config),
            );
        }
    }
}

#[test]
fn the_look_back_climbs_three_levels_in_order() {
    let stream = stream();
    let config = tiny_scan_configs(&stream, Compose {})
        .into_iter()
        .min_by_key(ScanByKeyConfig::tile)
        .unwrap();
    let len = (2 * 32 * 32 + 40) * config.tile();
    for keys in [
        vec![0u32; len],
        data::segments(len, 50 * config.tile(), 6),
        (0..len).map(|index| u32::from(index > len / 3)).collect(),
    ] {
        scan::check(
            &stream,
            &keys,
            &affine_maps(len),
            affine_maps(1)[0],
            (Compose {}, compose),
            Some(config),
        );
    }
}
