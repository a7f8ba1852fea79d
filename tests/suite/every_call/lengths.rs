//! Lengths that only the GPU knows.

use bytemuck::Pod;
use hipprim::{
    ArgsortColumns, Column, Index, MergeSort, MergeSortConfig, Order, ScanByKey, Stream, op,
};
use hipprim_tests::functors::{ByLastWord, LESS, SameTens, Slab};
use hipprim_tests::{around, assert_holds, data, dirty_scratch, reference, stream};

use crate::every_call::configs::tiny_sort_configs;

/// `items`, with `front` in place of its first ones.
pub fn overlaid<T: Copy>(items: &[T], front: &[T]) -> Vec<T> {
    [front, &items[front.len()..]].concat()
}

fn check_pairs<V: Pod>(stream: &Stream, keys: &[i32], count: usize, config: MergeSortConfig) {
    let (values, used) = (data::noise::<V>(keys.len(), 2), count.min(keys.len()));
    let (mut device_keys, mut device_values) =
        (stream.upload(keys).unwrap(), stream.upload(&values).unwrap());
    MergeSort::new()
        .len_from(&stream.upload(&[count as u32]).unwrap())
        .descending()
        .config(config)
        .pairs(stream, &mut device_keys, &mut device_values)
        .unwrap();
    let order = reference::argsort(&keys[..used], Order::Descending);
    assert_holds(&device_keys, &overlaid(keys, &reference::gather(keys, &order)), count);
    assert_holds(&device_values, &overlaid(&values, &reference::gather(&values, &order)), count);
}

/// Whichever step is the last to run must undo the flip, even if sorted input spares it the merging.
#[test]
fn a_descending_sort_ends_at_any_step() {
    let stream = stream();
    let mut config = MergeSort::new().default_config::<i32, u32>(0, stream.device().arch());
    let tile = config.sort_tile();
    for (len, merge_path_above) in [(3 * tile, 0), (8 * tile + 1, 0), (8 * tile + 1, 1 << 28)] {
        config.merge_path_above = merge_path_above;
        let (random, falling) = (data::keys(len, 1), Vec::from_iter((0..len as i32).rev()));
        for count in [0, 1, tile, tile + 1, len + 9] {
            check_pairs::<u32>(&stream, &random, count, config);
            check_pairs::<[u16; 3]>(&stream, &falling, count, config);
        }
    }
}

#[test]
fn passes_drop_out_at_each_number_of_levels() {
    let stream = stream();
    for mut config in tiny_sort_configs(&stream) {
        let tile = config.sort_tile();
        for (len, merge_path_above) in [(20 * tile, 0), (66 * tile, 0), (33 * tile, 1 << 28)] {
            config.merge_path_above = merge_path_above;
            let keys = data::keys::<u32>(len, 3);
            let (device_keys, sort) =
                (stream.upload(&keys).unwrap(), || MergeSort::new().order(LESS).config(config));
            let layout = sort().argsort_layout::<u32, i32>(len, stream.device().arch()).unwrap();
            let mut scratch = dirty_scratch(&stream, &layout);
            for count in (0..5).flat_map(|level| [tile << level, (tile << level) + 1]) {
                let mut indices = stream.upload(&vec![-1; len]).unwrap();
                let device_count = stream.upload(&[count as i64]).unwrap();
                sort()
                    .len_from(&device_count)
                    .scratch(&mut scratch)
                    .argsort(&stream, &device_keys, &mut indices)
                    .unwrap();
                let expected =
                    overlaid(&vec![!0; len], &reference::argsort(&keys[..count], Order::Ascending));
                assert_holds(
                    &indices.cast::<u32>().unwrap(),
                    &expected,
                    format_args!("{count}, {config:?}"),
                );
            }
        }
    }
}

#[test]
fn keys_that_stay_and_columns_leave_the_rest_alone() {
    let stream = stream();
    let (slabs, count) = (data::noise::<Slab>(300, 4), stream.upload(&[100u64]).unwrap());
    let mut device_slabs = stream.upload(&slabs).unwrap();
    MergeSort::new()
        .order(ByLastWord { less: LESS })
        .len_from(&count)
        .keys(&stream, &mut device_slabs)
        .unwrap();
    let mut expected = slabs;
    expected[..100].sort_by_key(|slab| slab.words[127]);
    assert_holds(&device_slabs, &expected, "slabs");

    let (major, minor) = (data::small(9000, 0..=3, 5, |n| n as u8), data::keys::<i64>(9000, 6));
    let (device_major, device_minor) =
        (stream.upload(&major).unwrap(), stream.upload(&minor).unwrap());
    let types =
        [Column::of_type::<u8>(&Order::Descending), Column::of_type::<i64>(&Order::Ascending)];
    let layout = ArgsortColumns::new().layout::<u32>(&types, 9000, stream.device().arch()).unwrap();
    let (mut scratch, mut rows) =
        (dirty_scratch(&stream, &layout), stream.upload(&[7u32; 9000]).unwrap());
    let mut sort = ArgsortColumns::new().scratch(&mut scratch).len_from(&count);
    assert_eq!(sort.argsort(&stream, &types, &mut rows), Err(hipprim::Error::ColumnWithoutKeys));
    stream.release_scratch().unwrap();
    sort.argsort(
        &stream,
        &[Column::descending(&device_major), Column::ascending(&device_minor)],
        &mut rows,
    )
    .unwrap();
    let mut expected = Vec::from_iter(0..100u32);
    expected.sort_by_key(|&row| (!major[row as usize], minor[row as usize]));
    assert_holds(&rows, &overlaid(&[7; 9000], &expected), "rows");
    assert_eq!(stream.scratch_bytes(), 0);
}

#[test]
fn scans_stop_at_the_count() {
    let stream = stream();
    let mut config =
        ScanByKey::new().default_config::<u32, u32>(op::Sum, 0, stream.device().arch());
    config.size_limit = 2 * config.tile() as u64;
    let len = 3 * config.tile() + 5;
    let (keys, values) = (data::segments::<u32>(len, 900, 7), data::noise::<u32>(len, 8));
    let device_keys = stream.upload(&keys).unwrap();
    for count in around([1, 2 * config.tile(), len - 1]) {
        let (device_count, mut output) =
            (stream.upload(&[count as i32]).unwrap(), stream.upload(&values).unwrap());
        let mut scan = ScanByKey::new().config(config).len_from(&device_count);
        scan.exclusive_in_place(&stream, &device_keys, &mut output, 3, op::Sum).unwrap();
        let sums = reference::scan(&keys[..count], &values, Some(3), u32::wrapping_add);
        assert_holds(&output, &overlaid(&values, &sums), count);

        let mut scan = ScanByKey::new().len_from(&device_count).equality(SameTens {});
        scan.segment_ids(&stream, &device_keys, &mut output).unwrap();
        let runs = keys[..count].chunk_by(|a, b| a / 10 == b / 10).zip(0..);
        let ids: Vec<u32> = runs.flat_map(|(run, id)| vec![id; run.len()]).collect();
        assert_holds(&output, &overlaid(&values, &ids), count);
    }
}

#[test]
fn any_count_is_safe_but_it_must_be_one_item() {
    fn sorted<I: Index>(count: &[I]) -> hipprim::Result<Vec<u8>> {
        let stream = stream();
        let mut keys = stream.upload(&[3u8, 2, 1])?;
        MergeSort::new().len_from(&stream.upload(count)?).keys(&stream, &mut keys)?;
        keys.to_vec()
    }
    assert_eq!([sorted(&[-1i32]), sorted(&[i64::MIN])], [Ok(vec![3, 2, 1]), Ok(vec![3, 2, 1])]);
    assert_eq!([sorted(&[u32::MAX]), sorted(&[u64::MAX])], [Ok(vec![1, 2, 3]), Ok(vec![1, 2, 3])]);
    assert_eq!(sorted(&[(1i64 << 32) + 2]), Ok(vec![1, 2, 3]));
    for wrong in [&[][..], &[1u32, 2]] {
        assert!(sorted(wrong).unwrap_err().to_string().contains("but must have exactly one"));
    }
}
