//! A sort keeps every record, and every byte of it, whatever its comparator says.

use bytemuck::Pod;
use hipprim::{Column, Comparator, MergeSort, MergeSortConfig, ScanByKey, Stream};
use hipprim_tests::functors::{AddTimes, ByLastWord, ByTime, Moody, Slab, Stamp};
use hipprim_tests::{assert_holds, data, dirty_scratch, reference, stream};
use proptest::prelude::*;

use crate::every_call::configs::tiny_sort_configs;
use crate::every_call::properties::seeded;

/// `Moody`'s seeds: always, never, floats with NaNs, `<=`, a cycle, one rare lie, and two hashes.
const MOODS: std::ops::RangeInclusive<u32> = 1..=8;

#[track_caller]
fn assert_is_permutation(mut indices: Vec<u32>) {
    indices.sort_unstable();
    assert!(indices.iter().copied().eq(0..indices.len() as u32), "records are lost or doubled");
}

fn sorted_bytes<K: Pod>(keys: &[K]) -> Vec<&[u8]> {
    let mut bytes: Vec<_> = keys.iter().map(bytemuck::bytes_of).collect();
    bytes.sort_unstable();
    bytes
}

fn check_pairs<K: Pod>(
    stream: &Stream,
    keys: &[K],
    order: impl Comparator<K>,
    config: MergeSortConfig,
) {
    let sort = MergeSort::new().order(order).config(config);
    let layout = sort.pairs_layout::<K, u32>(keys.len(), stream.device().arch()).unwrap();
    let mut scratch = dirty_scratch(stream, &layout);
    let mut sorted = stream.upload(keys).unwrap();
    let mut rows = stream.upload(&(0..keys.len() as u32).collect::<Vec<_>>()).unwrap();
    sort.scratch(&mut scratch).pairs(stream, &mut sorted, &mut rows).unwrap();
    assert_is_permutation(rows.to_vec().unwrap());
    assert_holds(
        &sorted,
        &reference::gather(keys, &rows.to_vec().unwrap()),
        format_args!("{config:?}"),
    );
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn tiny_tiles_keep_pairs(seed in MOODS, len in 0..3000usize, shape in 0..3usize, by_path: bool) {
        let stream = stream();
        let mut config = tiny_sort_configs(&stream)[shape];
        config.merge_path_above = if by_path { 0 } else { 1 << 20 };
        check_pairs(&stream, &data::keys::<u32>(len, len as u64), Moody { seed }, config);
    }
}

#[test]
fn every_form_keeps_its_records() {
    let stream = stream();
    for (seed, len) in MOODS.flat_map(|seed| [(seed, 2 + seed as usize), (seed, 9001)]) {
        let (order, keys) = (Moody { seed }, data::keys::<u32>(len, seed.into()));
        let (input, mut output) = (stream.upload(&keys).unwrap(), stream.zeros(len).unwrap());
        hipprim::argsort_columns(&stream, &[Column::ordered_by(&input, &order); 2], &mut output)
            .unwrap();
        assert_is_permutation(output.to_vec().unwrap());
        for merge_path_above in [0, 1 << 20] {
            let arch = stream.device().arch();
            let mut config = MergeSort::new().order(order).default_config::<u32, ()>(len, arch);
            config.merge_path_above = merge_path_above;
            MergeSort::new()
                .order(order)
                .config(config)
                .keys_into(&stream, &input, &mut output)
                .unwrap();
            assert!(sorted_bytes(&output.to_vec().unwrap()) == sorted_bytes(&keys), "seed {seed}");

            config = MergeSort::new().order(order).default_config::<u32, u32>(len, arch);
            config.merge_path_above = merge_path_above;
            MergeSort::new()
                .order(order)
                .config(config)
                .argsort(&stream, &input, &mut output)
                .unwrap();
            assert_is_permutation(output.to_vec().unwrap());

            let order = ByLastWord { less: order };
            config = MergeSort::new().order(order).default_config::<Slab, u32>(len, arch);
            config.merge_path_above = merge_path_above;
            check_pairs(&stream, &data::noise::<Slab>(len / 2, 1), order, config);
        }
    }
}

#[test]
fn bytes_that_are_padding_in_cpp_arrive() {
    let stream = stream();
    for len in [1921, 5000, 20_000] {
        let stamps = data::noise::<Stamp>(len, 1);
        let mut buffer = stream.upload(&stamps).unwrap();
        MergeSort::new().order(ByTime {}).keys(&stream, &mut buffer).unwrap();
        let indices = reference::argsort_by(&stamps, |a, b| a.time.cmp(&b.time));
        let sorted = reference::gather(&stamps, &indices);
        assert_holds(&buffer, &sorted, len);

        // With a segment each, every item is passed on as it came.
        let keys = stream.upload(&indices).unwrap();
        ScanByKey::new().inclusive_in_place(&stream, &keys, &mut buffer, AddTimes {}).unwrap();
        assert_holds(&buffer, &sorted, len);
        ScanByKey::new()
            .exclusive_in_place(&stream, &keys, &mut buffer, stamps[0], AddTimes {})
            .unwrap();
        assert_holds(&buffer, &vec![stamps[0]; len], len);
    }
}
