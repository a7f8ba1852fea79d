//! Sorts with users' comparators.

use bytemuck::Pod;
use hipprim::{Comparator, MergeSort, Stream};
use hipprim_tests::functors::{ByLastWord, LESS, NearPivot, Point, Slab};
use hipprim_tests::{assert_holds, data, reference, stream};

/// Every form of the sort, by both merges.
fn check<K: Pod>(stream: &Stream, keys: &[K], order: impl Comparator<K> + Copy, indices: &[u32]) {
    fn with_values<K: Pod, V: Pod>(
        stream: &Stream,
        keys: &[K],
        order: impl Comparator<K> + Copy,
        indices: &[u32],
    ) {
        let mut config = MergeSort::new()
            .order(order)
            .default_config::<K, V>(keys.len(), stream.device().arch());
        let values = data::noise::<V>(keys.len(), 1);
        for merge_path_above in [0, 1 << 20] {
            config.merge_path_above = merge_path_above;
            let (mut device_keys, mut device_values) =
                (stream.upload(keys).unwrap(), stream.upload(&values).unwrap());
            MergeSort::new()
                .order(order)
                .config(config)
                .pairs(stream, &mut device_keys, &mut device_values)
                .unwrap();
            assert_holds(&device_keys, &reference::gather(keys, indices), "keys");
            assert_holds(&device_values, &reference::gather(&values, indices), "values");
        }
    }
    with_values::<K, ()>(stream, keys, order, indices);
    with_values::<K, u64>(stream, keys, order, indices);
    with_values::<K, [u8; 7]>(stream, keys, order, indices);

    let device_keys = stream.upload(keys).unwrap();
    let (mut sorted, mut device_indices) =
        (stream.zeros(keys.len()).unwrap(), stream.zeros(keys.len()).unwrap());
    MergeSort::new().order(order).keys_into(stream, &device_keys, &mut sorted).unwrap();
    MergeSort::new().order(order).argsort(stream, &device_keys, &mut device_indices).unwrap();
    assert_holds(&sorted, &reference::gather(keys, indices), "copied keys");
    assert_holds(&device_indices, indices, "indices");
    assert_holds(&device_keys, keys, "input");
}

pub fn points(len: usize) -> Vec<Point> {
    data::noise::<Point>(len, 2)
        .into_iter()
        .map(|point| Point { x: point.x % 50, y: point.y % 4, ..point })
        .collect()
}

#[test]
fn struct_keys_by_a_comparator_with_state() {
    let stream = stream();
    for (len, pivot) in [(0, 0), (1, 0), (9001, 17)] {
        let keys = points(len);
        let rank = |point: &Point| ((point.x - pivot).abs(), -point.y);
        check(
            &stream,
            &keys,
            NearPivot { pivot },
            &reference::argsort_by(&keys, |a, b| rank(a).cmp(&rank(b))),
        );
    }
}

#[test]
fn keys_too_large_for_lds() {
    let stream = stream();
    for len in [0, 1, 4500] {
        let mut keys = data::noise::<Slab>(len, 3);
        keys.iter_mut().for_each(|key| key.words[127] %= 1000);
        check(
            &stream,
            &keys,
            ByLastWord { less: LESS },
            &reference::argsort_by(&keys, |a, b| a.words[127].cmp(&b.words[127])),
        );
    }
}
