//! The sort that picks its own method, made to count inputs that are too short for that to pay.

use std::collections::HashSet;

use bytemuck::Pod;
use hipprim::{Arch, Key, Order, Sort, Stream};
use hipprim_tests::{around, assert_holds, data, dirty_scratch, for_each_key, reference, stream};
use proptest::prelude::*;

use crate::every_call::lengths::overlaid;
use crate::every_call::properties::seeded;

fn counting(order: Order) -> Sort<'static> {
    let sort = Sort::new().counting_from(0);
    if order == Order::Descending { sort.descending() } else { sort }
}

fn check<K: Key + PartialOrd, V: Pod>(stream: &Stream, keys: &[K], order: Order, case: &str) {
    let (expected, values) = (reference::argsort(keys, order), data::noise::<V>(keys.len(), 1));
    let (mut sorted, mut moved) = (stream.upload(keys).unwrap(), stream.upload(&values).unwrap());
    let mut scratch = dirty_scratch(
        stream,
        &counting(order).layout::<K, V>(keys.len(), stream.device().arch()).unwrap(),
    );
    counting(order).scratch(&mut scratch).pairs(stream, &mut sorted, &mut moved).unwrap();
    assert_holds(&sorted, &reference::gather(keys, &expected), case);
    assert_holds(&moved, &reference::gather(&values, &expected), case);
}

fn check_argsort<K: Key + PartialOrd>(stream: &Stream, keys: &[K], case: &str) {
    let mut indices = stream.zeros::<u32>(keys.len()).unwrap();
    counting(Order::Ascending)
        .argsort(stream, &stream.upload(keys).unwrap(), &mut indices)
        .unwrap();
    assert_holds(&indices, &reference::argsort(keys, Order::Ascending), case);
}

#[test]
fn every_key_type_in_both_directions() {
    fn both_ways<K: Key + PartialOrd>(stream: &Stream) {
        check::<K, ()>(stream, &data::keys(7000, 1), Order::Ascending, "keys");
        check::<K, u32>(stream, &data::keys(7000, 2), Order::Descending, "pairs");
    }
    for_each_key!(both_ways(&stream()));
}

#[test]
fn around_the_edges_of_tiles_with_values_of_any_size() {
    let stream = stream();
    for len in around([1, 3072, 5632]) {
        check::<u16, u64>(&stream, &data::keys(len, 3), Order::Ascending, "words");
        check::<i8, [u8; 3]>(&stream, &data::keys(len, 4), Order::Ascending, "bytes");
    }
    check::<u64, u64>(&stream, &data::noise(20_000, 5), Order::Ascending, "even");
}

/// Each takes the device's decisions another way.
#[test]
fn keys_that_lie_in_every_awkward_way() {
    const LEN: u32 = 30_000;
    let (stream, noise) = (stream(), data::noise::<u32>(LEN as usize, 6));
    type KeyAt = fn(u32, u32) -> u32;
    let shapes: [(&str, KeyAt); 14] = [
        ("sorted", |index, _| index * 1000),
        ("sorted but for the last", |index, _| (index + 1) % LEN * 1000),
        ("reversed", |index, _| !index),
        ("equal", |_, _| 7),
        ("a bucket each", |_, noise| 1_000_000 + noise % 60_000),
        ("a bucket each, at the top", |_, noise| u32::MAX - noise % 9),
        (
            "an outlier above",
            |index, noise| {
                if index == 12_345 { u32::MAX } else { noise % 50_000 }
            },
        ),
        (
            "an outlier among few keys",
            |index, noise| {
                if index == 12_345 { 0 } else { (1 << 30) + noise % 5 }
            },
        ),
        ("sorted in two parts", |index, _| index % (LEN / 2) * 100_000),
        ("a hot key among small ones", |_, noise| if noise % 8 > 0 { 5000 } else { noise >> 20 }),
        ("a hot key at the end of a byte's range", |_, noise| 1000 + (noise >> 24) * (noise % 2)),
        ("a hot key", |_, noise| if noise % 3 == 0 { 1 << 31 } else { noise }),
        ("all magnitudes", |index, noise| noise >> (index % 32)),
        ("bell-shaped", |_, noise| (noise >> 16) * 9000 + (noise & 0xffff) * 9000),
    ];
    for (name, key) in shapes {
        let keys: Vec<u32> = (0..).zip(&noise).map(|(index, &noise)| key(index, noise)).collect();
        check::<u32, u32>(&stream, &keys, Order::Ascending, name);
    }
    let bell: Vec<f64> =
        noise.iter().map(|&noise| f64::from(noise >> 16) - f64::from(noise as u16)).collect();
    check::<f64, ()>(&stream, &bell, Order::Descending, "floats around zero");
}

/// A tile's keys are spread over slots by their leading bits, which here are not enough.
#[test]
fn keys_that_crowd_within_a_tile() {
    let (stream, noise) = (stream(), data::noise::<u64>(20_000, 7));
    for together in [2, 7, 15, 16, 40] {
        let falling =
            |index: usize| noise[index / together] >> 8 << 8 | (255 - index % together) as u64;
        let keys: Vec<u64> = (0..noise.len()).map(falling).collect();
        check::<u64, u64>(&stream, &keys, Order::Ascending, "keys that differ in their last bits");
        let keys: Vec<u32> = (0..noise.len()).map(|index| noise[index / together] as u32).collect();
        check::<u32, u32>(&stream, &keys, Order::Descending, "repeats");
    }
}

/// Where a level takes its sample of a part with this length: see `fit_digits.h`.
fn sampled_places(len: usize) -> HashSet<usize> {
    let triple = |which: usize| {
        let mixed = (which as u32).wrapping_mul(0x9e37_79b9);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
        let first = which * len / 768 + ((mixed as usize * (len / 768)) >> 32);
        first..first + 3
    };
    (0..768).flat_map(triple).collect()
}

/// Random keys, but the first `levels` levels each see only a decoy that is less than all the rest.
fn misleading(len: usize, levels: u32) -> Vec<u32> {
    let mut keys = Vec::from_iter(data::noise::<u32>(len, 8).into_iter().map(|key| key | 1 << 20));
    let mut unseen = Vec::from_iter(0..len);
    for level in 0..levels {
        let sampled = sampled_places(unseen.len());
        let (decoys, rest): (Vec<_>, Vec<_>) =
            unseen.into_iter().enumerate().partition(|(place, _)| sampled.contains(place));
        decoys.into_iter().for_each(|(_, index)| keys[index] = 1000 * level);
        unseen = rest.into_iter().map(|(_, index)| index).collect();
    }
    keys
}

/// The shorter input goes through the levels, and what is left after the last is merged. For the longer
/// one, the first level gives up.
#[test]
fn a_misleading_sample_costs_only_time() {
    let stream = stream();
    for (len, levels) in [(15_000, 1), (15_000, 2), (15_000, 3), (12_000, 3), (45_000, 1)] {
        let (keys, case) = (misleading(len, levels), format!("{len} keys, {levels} levels"));
        check::<u32, u32>(&stream, &keys, Order::Ascending, &case);
        check_argsort(&stream, &Vec::from_iter(keys.into_iter().map(u64::from)), &case);
    }
}

/// Each kind defeats the quick way to sort a tile, and the last one the first try of the sure way too.
#[test]
fn eight_byte_keys_that_repeat_and_cluster() {
    let (stream, noise) = (stream(), data::noise::<u64>(12_000, 9));
    type KeyOf = fn(u64) -> u64;
    let kinds: [(&str, KeyOf); 5] = [
        ("hot hashes", |noise| (noise >> (noise % 64)).wrapping_mul(0x9e37_79b9_7f4a_7c15)),
        ("two fields", |noise| (noise % 7 * (noise % 5)) << 32 | noise >> 44),
        ("two fields, the second at the top", |noise| {
            (noise % 9) << 32 | !(noise >> 50) & 0xffff_ffff
        }),
        ("the greatest key, often", |noise| if noise % 3 == 0 { u64::MAX } else { noise }),
        ("clusters in clusters", |noise| {
            (0..8).map(|byte| (noise >> byte & 1) << (8 * byte)).sum::<u64>() * 0x7f
        }),
    ];
    for (name, key) in kinds {
        let keys = Vec::from_iter(noise.iter().map(|&noise| key(noise)));
        check::<u64, u32>(&stream, &keys, Order::Ascending, name);
    }
    let ties = [0.0, -0.0, f64::NAN, -f64::NAN, f64::NEG_INFINITY, 19.99];
    let prices = noise
        .iter()
        .map(|&noise| *ties.get(noise as usize % 9).unwrap_or(&((noise >> 56) as f64 / 100.0)));
    check::<f64, u64>(
        &stream,
        &Vec::from_iter(prices),
        Order::Descending,
        "ties with unequal bits",
    );
}

/// An argsort's items start on a side of their own, from which sorted parts must be fetched too.
#[test]
fn argsorts_of_keys_that_need_no_pass() {
    let stream = stream();
    check_argsort(&stream, &Vec::from_iter(0..10_000u32), "sorted");
    check_argsort(&stream, &Vec::from_iter(0..10_000u16), "sorted and narrow");
    check_argsort(&stream, &data::small(10_000, 0..=3, 10, |n| n as u8), "bytes");
    check_argsort(&stream, &data::small(10_000, 0..=3, 10, |n| n as f32), "few keys");
}

/// The tiles beyond the first kernel's grid go to the second, whether they need a sort or only a copy.
#[test]
fn more_tiles_than_expected() {
    let (stream, noise) = (stream(), data::noise::<u32>(90_000, 11));
    check::<u32, ()>(&stream, &noise, Order::Ascending, "even");
    check_argsort(&stream, &Vec::from_iter(noise.iter().map(|key| key % 3)), "ties");
}

#[test]
fn scratch_for_long_inputs_is_little_more_than_the_data() {
    fn check<K: Key, V: Pod>(arch: &Arch) {
        for len in [1 << 25, 1 << 26, 1 << 28, (1 << 28) + (1 << 24), 1 << 30, 1 << 34] {
            let bytes = Sort::new().layout::<K, V>(len, arch).unwrap().size();
            let ratio = bytes as f64 / (len * (size_of::<K>() + size_of::<V>())) as f64;
            assert!(ratio < 1.15, "{ratio} for {len} keys of {} bytes on {arch}", size_of::<K>());
        }
    }
    let stream = stream();
    let arch = stream.device().arch();
    check::<u16, ()>(arch);
    check::<u32, ()>(arch);
    check::<u64, ()>(arch);
    check::<u32, u32>(arch);
    check::<u64, u64>(arch);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn views_counts_and_argsorts(len in 1..15_000usize, used in 0..18_000usize, seed: u64) {
        let (stream, keys, values) = (stream(), data::keys::<f32>(len, seed), data::noise::<[u8; 4]>(len, seed));
        let (count, used) = (stream.upload(&[used as i64]).unwrap(), used.min(len - 1));
        let expected = reference::argsort(&keys[1..=used], Order::Ascending);
        let (mut sorted, mut indices) = (stream.upload(&keys).unwrap(), stream.upload(&vec![7u32; len - 1]).unwrap());
        let mut sort = counting(Order::Ascending).len_from(&count);
        sort.argsort(&stream, &sorted.slice(1..), &mut indices).unwrap();
        assert_holds(&indices, &overlaid(&vec![7; len - 1], &expected), "indices");

        // Values that start at an odd address.
        let mut bytes = stream.upload(values.as_flattened()).unwrap();
        let (before, mut odd) = (bytemuck::cast_slice::<u8, [u8; 4]>(&values.as_flattened()[1..4 * len - 3]), bytes.slice_mut(1..4 * len - 3));
        let mut moved = odd.cast_mut::<[u8; 4]>().unwrap();
        sort.pairs(&stream, &mut sorted.slice_mut(1..), &mut moved).unwrap();
        assert_holds(&sorted.slice(1..), &overlaid(&keys[1..], &reference::gather(&keys[1..], &expected)), "keys");
        assert_holds(&moved, &overlaid(before, &reference::gather(before, &expected)), "values");
    }
}
