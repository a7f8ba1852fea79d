//! Runs of equal keys and rows.

use hipprim::{Buffer, Column, Error, Key, Order, Runs, SegmentOffsets, Segments, Stream, op};
use hipprim_tests::functors::{ByLastWord, Compose, LESS, SameTens, Slab, affine_maps, compose};
use hipprim_tests::{around, assert_holds, data, dirty_scratch, for_each_key, reference, stream};
use proptest::prelude::*;

use crate::every_call::lengths::overlaid;
use crate::every_call::properties::seeded;

fn firsts<K: Copy>(keys: &[K], offsets: &[usize]) -> Vec<K> {
    offsets.windows(2).map(|ends| keys[ends[0]]).collect()
}

fn lengths(offsets: &[usize]) -> Vec<u32> {
    offsets.windows(2).map(|ends| (ends[1] - ends[0]) as u32).collect()
}

fn folds<V: Copy>(values: &[V], offsets: &[usize], op: fn(V, V) -> V) -> Vec<V> {
    offsets
        .windows(2)
        .flat_map(|ends| values[ends[0]..ends[1]].iter().copied().reduce(op))
        .collect()
}

fn check<K: Key + PartialOrd>(stream: &Stream, len: usize, mean_len: usize) {
    let (keys, values) = (data::segments::<K>(len, mean_len, 1), data::noise::<u16>(len, 2));
    let (offsets, case) =
        (reference::run_offsets(&keys, K::eq), format!("{len} in runs of {mean_len}"));
    let (device_keys, firsts) = (stream.upload(&keys).unwrap(), firsts(&keys, &offsets));
    assert_holds(&hipprim::unique(stream, &device_keys).unwrap(), &firsts, &case);
    let (keys_out, counts) = hipprim::run_length_encode(stream, &device_keys).unwrap();
    assert_holds(&keys_out, &firsts, &case);
    assert_holds(&counts, &lengths(&offsets), &case);
    let (keys_out, sums) =
        hipprim::reduce_by_key(stream, &device_keys, &stream.upload(&values).unwrap(), op::Sum)
            .unwrap();
    assert_holds(&keys_out, &firsts, &case);
    assert_holds(&sums, &folds(&values, &offsets, u16::wrapping_add), &case);

    let ties =
        reference::run_offsets(&keys, |a, b| reference::compare(a, b, Order::Ascending).is_eq());
    let offsets: Buffer<u64> =
        hipprim::segment_offsets(stream, &[Column::descending(&device_keys)]).unwrap();
    assert_holds(&offsets, &Vec::from_iter(ties.iter().map(|&offset| offset as u64)), &case);
}

#[test]
fn every_key_type() {
    for_each_key!(check(&stream(), 5000, 3));
}

#[test]
fn short_and_long_runs_around_the_edges_of_tiles() {
    let stream = stream();
    for len in around([1, 8192]) {
        check::<u32>(&stream, len, 1);
        check::<f64>(&stream, len, 3000);
    }
    check::<u8>(&stream, 200_000, 50_000);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn users_functors_counts_and_short_outputs(len in 0..15_000usize, used in 0..20_000usize, room in 0..2000usize, shift in 0..12u32, seed: u64) {
        let (stream, keys, values) = (stream(), data::segments::<u32>(len, 2usize.pow(shift), seed), affine_maps(len));
        let offsets = reference::run_offsets(&keys[..used.min(len)], |a, b| a / 10 == b / 10);
        let (all, offsets) = (offsets.len() as u32 - 1, &offsets[..offsets.len().min(room + 1)]);
        let (device_keys, used) = (stream.upload(&keys).unwrap(), stream.upload(&[used as i32]).unwrap());
        let runs = Runs::new().truncate().len_from(&used).equality(SameTens {});
        let layout = runs.reduce_layout::<u32, _>(Compose {}, len, stream.device().arch()).unwrap();
        let mut scratch = dirty_scratch(&stream, &layout);
        let mut runs = runs.scratch(&mut scratch);
        let (sevens, maps) = (vec![7; room], affine_maps(room));
        let (mut keys_out, mut count) = (stream.upload(&sevens).unwrap(), stream.zeros(1).unwrap());

        let (device_values, mut folds_out) = (stream.upload(&values).unwrap(), stream.upload(&maps).unwrap());
        runs.reduce(&stream, &device_keys, &device_values, &mut keys_out, &mut folds_out, &mut count, Compose {}).unwrap();
        assert_holds(&keys_out, &overlaid(&sevens, &firsts(&keys, offsets)), "keys");
        assert_holds(&folds_out, &overlaid(&maps, &folds(&values, offsets, compose)), "folds");
        assert_holds(&count, &[all], "count");

        let mut lengths_out = stream.upload(&sevens).unwrap();
        runs.lengths(&stream, &device_keys, &mut keys_out, &mut lengths_out, &mut count).unwrap();
        assert_holds(&lengths_out, &overlaid(&sevens, &lengths(offsets)), "lengths");
    }
}

#[test]
fn outputs_that_are_too_short_are_an_error() {
    let stream = stream();
    let (keys, mut count) =
        (stream.upload(&[7u32, 7, 3, 7]).unwrap(), stream.zeros::<u32>(1).unwrap());
    let [mut firsts, mut others, mut offsets] =
        [2, 2, 3].map(|len| stream.zeros::<u32>(len).unwrap());
    let shortage = |queued: hipprim::Result<()>| match queued.and(stream.synchronize()) {
        Err(Error::OutputTooShort { call, name, len, needed, .. }) => (call, name, len, needed),
        other => panic!("{other:?}"),
    };
    let (s, mut runs) = (&stream, Runs::new());
    assert_eq!(
        [
            shortage(runs.unique(s, &keys, &mut firsts, &mut count)),
            shortage(runs.lengths(s, &keys, &mut firsts, &mut others, &mut count)),
            shortage(runs.reduce(s, &keys, &keys, &mut firsts, &mut others, &mut count, op::Sum)),
            shortage(SegmentOffsets::new().offsets(
                s,
                &[Column::ascending(&keys)],
                &mut offsets,
                &mut count
            )),
        ],
        [
            ("unique", "keys_out", 2, 3),
            ("run_length_encode", "keys_out", 2, 3),
            ("reduce_by_key", "keys_out", 2, 3),
            ("segment_offsets", "offsets", 3, 4),
        ]
    );
    assert_holds(&count, &[3], "count");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_group_by_need_not_wait(len in 0..40_000usize, used in 0..60_000usize, spare in 0..50_000usize, shift in 0..16u32, seed: u64) {
        let (stream, keys, values) = (stream(), data::segments::<u32>(len, 2usize.pow(shift), seed), data::noise::<u32>(len, seed));
        let mut expected = reference::run_offsets(&keys[..used.min(len)], u32::eq);
        expected.extend(vec![used.min(len); spare]);
        let (keys, used) = (stream.upload(&keys).unwrap(), stream.upload(&[used as u32]).unwrap());
        let (mut offsets, mut sums) = (stream.upload(&vec![-1i32; expected.len()]).unwrap(), stream.zeros(expected.len() - 1).unwrap());
        SegmentOffsets::new().len_from(&used).offsets(&stream, &[Column::ascending(&keys)], &mut offsets, &mut stream.zeros::<u32>(1).unwrap()).unwrap();
        hipprim::segmented_reduce(&stream, Segments::from_offsets(&offsets), &stream.upload(&values).unwrap(), &mut sums, 5, op::Sum).unwrap();
        assert_holds(&offsets, &Vec::from_iter(expected.iter().map(|&offset| offset as i32)), "offsets");
        assert_holds(&sums, &reference::reduce(&expected, &values, 5, u32::wrapping_add), "sums");
    }
}

#[test]
fn rows_are_one_run_if_all_their_columns_tie() {
    let stream = stream();
    let floats = stream.upload(&[f32::NAN, -f32::NAN, 0.0, -0.0, 0.0, 0.0, 0.0]).unwrap();
    let slabs = [1, 1, 1, 1, 2, 2, 3].map(|last| Slab { words: [last; 128] });
    let (slabs, by_last) = (stream.upload(&slabs).unwrap(), ByLastWord { less: LESS });
    let columns = [Column::ascending(&floats), Column::ordered_by(&slabs, &by_last)];
    let offsets =
        |columns| hipprim::segment_offsets::<u32>(&stream, columns).unwrap().to_vec().unwrap();
    assert_eq!((offsets(&columns), offsets(&[])), (vec![0, 2, 4, 6, 7], vec![0]));

    let (used, mut count) = (stream.upload(&[5u32]).unwrap(), stream.zeros::<u32>(1).unwrap());
    for expected in [&[0, 2][..], &[0, 2, 4, 5, 5]] {
        let mut output = stream.upload(&vec![-1i64; expected.len()]).unwrap();
        SegmentOffsets::new()
            .truncate()
            .len_from(&used)
            .offsets(&stream, &columns, &mut output, &mut count)
            .unwrap();
        assert_eq!((&output.to_vec().unwrap()[..], count.to_vec().unwrap()), (expected, vec![3]));
    }
}
