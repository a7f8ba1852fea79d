//! The built-in sorts, at their default configs.

use bytemuck::Pod;
use hipprim::{Key, MergeSort, MergeSortConfig, Order, Stream};
use hipprim_tests::{around, assert_holds, data, dirty_scratch, for_each_key, reference, stream};

/// Sorts pairs in place, with scratch of exactly the queried size.
pub fn check_pairs<K: Key + PartialOrd, V: Pod>(
    stream: &Stream,
    keys: &[K],
    order: Order,
    config: Option<MergeSortConfig>,
) {
    let (len, values) = (keys.len(), data::noise::<V>(keys.len(), 1));
    let sort = config.into_iter().fold(MergeSort::new().order(order), MergeSort::config);
    let mut scratch =
        dirty_scratch(stream, &sort.pairs_layout::<K, V>(len, stream.device().arch()).unwrap());
    let (mut device_keys, mut device_values) =
        (stream.upload(keys).unwrap(), stream.upload(&values).unwrap());
    sort.scratch(&mut scratch).pairs(stream, &mut device_keys, &mut device_values).unwrap();

    let (indices, case) = (
        reference::argsort(keys, order),
        format!("{len} pairs with {}-byte values, {order:?}", size_of::<V>()),
    );
    assert_holds(&device_keys, &reference::gather(keys, &indices), &case);
    assert_holds(&device_values, &reference::gather(&values, &indices), &case);
}

/// The config for long inputs, made to take merge-path on short ones too.
pub fn merge_path_config<K: Key, V: Pod>(stream: &Stream) -> MergeSortConfig {
    let mut config = MergeSort::new().default_config::<K, V>(1 << 30, stream.device().arch());
    config.merge_path_above = 0;
    config
}

#[test]
fn every_key_type_in_both_directions_by_both_merges() {
    fn with_values<K: Key + PartialOrd, V: Pod>(stream: &Stream, orders: [Order; 2]) {
        let small = MergeSort::new().default_config::<K, V>(0, stream.device().arch());
        check_pairs::<K, V>(stream, &data::keys(2 * small.sort_tile() + 77, 2), orders[0], None);
        let large = merge_path_config::<K, V>(stream);
        check_pairs::<K, V>(
            stream,
            &data::keys(2 * large.sort_tile() + 77, 3),
            orders[1],
            Some(large),
        );
    }
    fn check<K: Key + PartialOrd>(stream: &Stream) {
        with_values::<K, ()>(stream, [Order::Ascending, Order::Descending]);
        with_values::<K, u32>(stream, [Order::Descending, Order::Ascending]);
        with_values::<K, u64>(stream, [Order::Ascending, Order::Descending]);
    }
    let stream = stream();
    for_each_key!(check(&stream));
}

#[test]
fn every_tile_pass_and_algorithm_boundary() {
    fn check<K: Key + PartialOrd, V: Pod>(stream: &Stream) {
        let small = MergeSort::new().default_config::<K, V>(0, stream.device().arch());
        let (row, tile) = (small.sort_items_per_thread as usize, small.sort_tile());
        for len in around([
            0,
            2,
            row,
            32 * row,
            64 * row,
            tile,
            2 * tile,
            4 * tile,
            8 * tile,
            small.merge_path_above as usize,
        ]) {
            check_pairs::<K, V>(stream, &data::keys(len, len as u64), Order::Ascending, None);
        }
        let large = merge_path_config::<K, V>(stream);
        let (row, tile) = (large.sort_items_per_thread as usize, large.sort_tile());
        for len in
            around([row, 64 * row, tile, 2 * large.merge_tile(), 2 * tile, 4 * tile, 8 * tile])
        {
            check_pairs::<K, V>(
                stream,
                &data::keys(len, len as u64),
                Order::Descending,
                Some(large),
            );
        }
    }
    let stream = stream();
    check::<u32, ()>(&stream);
    check::<f64, u32>(&stream);
}

#[test]
fn patterns_with_order_in_them() {
    let stream = stream();
    // Three passes, so that an input found to be in order has a middle one to skip.
    let mut config = MergeSort::new().default_config::<i32, u32>(0, stream.device().arch());
    config.merge_path_above = 0;
    let (tile, len) = (config.sort_tile() as i32, 64 * config.sort_tile() as i32 + 5);
    let patterns: [&dyn Fn(i32) -> i32; 6] = [
        &|i| i / 3,
        &|i| -i / 3,
        &|_| 7,
        &|i| i.min(len - i),
        &|i| i / tile * tile + (i * 7919) % tile,
        &|i| if i == len - 1 { 0 } else { i },
    ];
    for (index, pattern) in patterns.into_iter().enumerate() {
        let keys: Vec<i32> = (0..len).map(pattern).collect();
        check_pairs::<i32, u32>(&stream, &keys, Order::Ascending, Some(config));
        if index % 2 == 0 {
            check_pairs::<u32, u32>(
                &stream,
                bytemuck::cast_slice(&keys),
                Order::Ascending,
                Some(config),
            );
        }
    }
}

#[test]
fn values_of_any_size() {
    fn check<V: Pod>(stream: &Stream) {
        for len in [1, 3000] {
            check_pairs::<i16, V>(stream, &data::keys(len, 4), Order::Descending, None);
        }
    }
    let stream = stream();
    for_each_key!(check(&stream): u8, u16, [u8; 3], [u8; 4], [u16; 3], [f32; 2], [u32; 3], u128, [u64; 4], [u8; 33], [u32; 32], [u64; 129]);
}

#[test]
fn copying_forms_and_argsort_leave_their_input() {
    fn check<V: Pod>(stream: &Stream, len: usize, config: MergeSortConfig) {
        let (keys, values) = (data::keys::<f32>(len, 5), data::noise::<V>(len, 6));
        let (device_keys, device_values) =
            (stream.upload(&keys).unwrap(), stream.upload(&values).unwrap());
        let (mut keys_out, mut values_out) =
            (stream.zeros(len).unwrap(), stream.zeros(len).unwrap());
        let (indices, mut sort) = (
            reference::argsort(&keys, Order::Descending),
            MergeSort::new().descending().config(config),
        );
        sort.pairs_into(stream, &device_keys, &device_values, &mut keys_out, &mut values_out)
            .unwrap();
        assert_holds(&keys_out, &reference::gather(&keys, &indices), len);
        assert_holds(&values_out, &reference::gather(&values, &indices), len);

        let mut device_indices = stream.zeros(len).unwrap();
        sort.argsort(stream, &device_keys, &mut device_indices).unwrap();
        assert_holds(&device_indices, &indices, len);
        assert_holds(&device_keys, &keys, len);
        assert_holds(&device_values, &values, len);
    }
    let stream = stream();
    let small = MergeSort::new().default_config::<f32, u32>(0, stream.device().arch());
    for merge_path_above in [0, 1 << 20] {
        let mut config = small;
        config.merge_path_above = merge_path_above;
        // None, one and two passes start from different sides.
        for tiles in [0, 1, 9] {
            check::<u32>(&stream, tiles * small.sort_tile() + 9, config);
        }
        check::<[u8; 5]>(&stream, 2 * small.sort_tile(), config);
    }
}

#[test]
fn the_short_calls() {
    let (stream, keys) = (stream(), data::keys::<i64>(5000, 7));
    let indices = reference::argsort(&keys, Order::Ascending);
    let (mut device_keys, mut copy, mut wide) = (
        stream.upload(&keys).unwrap(),
        stream.zeros(5000).unwrap(),
        stream.zeros::<u64>(5000).unwrap(),
    );
    hipprim::argsort(&stream, &device_keys, &mut wide).unwrap();
    assert_holds(
        &wide,
        &indices.iter().map(|&index| index.into()).collect::<Vec<_>>(),
        "u64 indices",
    );
    MergeSort::new().keys_into(&stream, &device_keys, &mut copy).unwrap();
    hipprim::merge_sort(&stream, &mut device_keys).unwrap();
    assert_holds(&copy, &reference::gather(&keys, &indices), "copying");
    assert_holds(&device_keys, &reference::gather(&keys, &indices), "in place");
}

#[test]
fn views_at_odd_offsets_touch_nothing_around_them() {
    let stream = stream();
    let config = merge_path_config::<u16, u32>(&stream);
    let len = 8 * config.sort_tile() + 3;
    for (key_offset, value_offset) in [(1, 0), (0, 3), (8, 4)] {
        let (mut keys, mut values) =
            (data::keys::<u16>(len + 16, 8), data::noise::<u32>(len + 16, 9));
        let (mut device_keys, mut device_values) =
            (stream.upload(&keys).unwrap(), stream.upload(&values).unwrap());
        let (key_range, value_range) =
            (key_offset..key_offset + len, value_offset..value_offset + len);
        MergeSort::new()
            .config(config)
            .pairs(
                &stream,
                &mut device_keys.slice_mut(key_range.clone()),
                &mut device_values.slice_mut(value_range.clone()),
            )
            .unwrap();

        let indices = reference::argsort(&keys[key_range.clone()], Order::Ascending);
        values.splice(value_range.clone(), reference::gather(&values[value_range], &indices));
        keys[key_range].sort();
        assert_holds(&device_keys, &keys, key_offset);
        assert_holds(&device_values, &values, value_offset);
    }
}
