//! Tests for a real GPU with 80 GB of memory: `cargo test --release --features rocm --test heavy -- --ignored`.
#![cfg(any(feature = "rocm", feature = "cuda"))]

use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use bytemuck::Pod;
use hipprim::{Buffer, DeviceSlice, MergeSort, Order, ScanByKey, Stream, op};
use hipprim_tests::functors::LESS;
use hipprim_tests::{assert_holds, data, foreign, reference, stream};

/// Each test needs the device's memory to itself.
static ALONE: Mutex<()> = Mutex::new(());

const LENGTHS: [usize; 3] = [(1 << 32) - 1, 1 << 32, (1 << 32) + 1];

/// A prime, so that repeats of a block never line up with tiles.
const PERIOD: usize = 16_777_259;

fn repeated<T: Pod>(stream: &Stream, block: &[T], len: usize) -> Buffer<T> {
    let (block, mut whole) = (stream.upload(block).unwrap(), stream.zeros(len).unwrap());
    for start in (0..len).step_by(block.len()) {
        let count = block.len().min(len - start);
        stream.copy(&block.slice(..count), &mut whole.slice_mut(start..start + count)).unwrap();
    }
    whole
}

/// Compares every item with `expected(index)`, on all cores.
fn assert_each<T: Pod + PartialEq + Send + Sync>(
    found: &DeviceSlice<T>,
    expected: impl Fn(usize) -> T + Sync,
) {
    const CHUNK: usize = 1 << 22;
    let cores = thread::available_parallelism().unwrap().get();
    thread::scope(|scope| {
        for core in 0..cores {
            let expected = &expected;
            scope.spawn(move || {
                for start in (core * CHUNK..found.len()).step_by(cores * CHUNK) {
                    let chunk =
                        found.slice(start..found.len().min(start + CHUNK)).to_vec().unwrap();
                    assert_eq!(
                        (start..)
                            .zip(chunk)
                            .find(|&(index, item)| item != expected(index))
                            .map(|(index, _)| index),
                        None,
                        "of {}",
                        found.len()
                    );
                }
            });
        }
    });
}

/// Where each key lies within a block, and where it starts in the sorted repeats of the block.
fn places(block: &[u8], len: usize) -> (Vec<Vec<usize>>, Vec<usize>) {
    let mut places = vec![Vec::new(); 256];
    block.iter().enumerate().for_each(|(index, &key)| places[key as usize].push(index));
    let counts = places
        .iter()
        .map(|own| len / PERIOD * own.len() + own.partition_point(|&index| index < len % PERIOD));
    let starts =
        counts.scan(0, |total, count| Some(std::mem::replace(total, *total + count))).collect();
    (places, starts)
}

#[test]
#[ignore = "needs a real GPU with 9 GB"]
fn sorts_around_two_to_the_32() {
    let (_alone, stream, block) = (ALONE.lock(), stream(), data::noise::<u8>(PERIOD, 1));
    for len in LENGTHS {
        let (mut keys, (_, starts)) = (repeated(&stream, &block, len), places(&block, len));
        hipprim::merge_sort(&stream, &mut keys).unwrap();
        assert_each(&keys, |index| (starts.partition_point(|&start| start <= index) - 1) as u8);
    }
}

/// Each of `PERIOD` keys comes 256 times, which is just over 2^32 in all and takes three levels.
#[test]
#[ignore = "needs a real GPU with 40 GB"]
fn counts_past_two_to_the_32() {
    let (_alone, stream) = (ALONE.lock(), stream());
    let key = |rank: usize| (rank + rank * rank / PERIOD * 200) as u32;
    let block = Vec::from_iter((0..PERIOD).map(|index| key(index * 1_000_003 % PERIOD)));
    let mut keys = repeated(&stream, &block, 256 * PERIOD);
    hipprim::sort(&stream, &mut keys).unwrap();
    assert_each(&keys, |index| key(index / 256));
}

#[test]
#[ignore = "needs a real GPU with 80 GB"]
fn argsorts_around_two_to_the_32() {
    let (_alone, stream, block) = (ALONE.lock(), stream(), data::noise::<u8>(PERIOD, 2));
    for len in LENGTHS {
        let (keys, (places, starts), mut indices) = (
            repeated(&stream, &block, len),
            places(&block, len),
            stream.zeros::<u64>(len).unwrap(),
        );
        hipprim::argsort(&stream, &keys, &mut indices).unwrap();
        assert_each(&indices, |index| {
            let key = starts.partition_point(|&start| start <= index) - 1;
            let (rank, own) = (index - starts[key], &places[key]);
            (rank / own.len() * PERIOD + own[rank % own.len()]) as u64
        });
        stream.release_scratch().unwrap();
    }
}

#[test]
#[ignore = "needs a real GPU with 22 GB"]
fn scans_around_two_to_the_32() {
    let (_alone, stream) = (ALONE.lock(), stream());
    for len in LENGTHS {
        // One segment from the sixth item on, which crosses the size limit.
        let (mut keys, mut values) =
            (stream.zeros::<u8>(len).unwrap(), stream.zeros::<u32>(len).unwrap());
        stream.fill(&mut keys.slice_mut(..5), 1).unwrap();
        stream.fill(&mut values, 3).unwrap();
        ScanByKey::new().exclusive_in_place(&stream, &keys, &mut values, 7, op::Sum).unwrap();
        assert_each(&values, |index| (7 + 3 * index.checked_sub(5).unwrap_or(index)) as u32);
    }
}

#[test]
#[ignore = "needs a real GPU with 60 GB"]
fn the_other_calls_past_two_to_the_32() {
    const LEN: usize = (1 << 32) + 1001;
    let (_alone, stream) = (ALONE.lock(), stream());
    // Five zeros, ones up to the last 500, and then twos.
    let (mut keys, mut output) =
        (stream.zeros::<u8>(LEN).unwrap(), stream.zeros::<u8>(LEN).unwrap());
    stream.fill(&mut keys.slice_mut(5..), 1).unwrap();
    stream.fill(&mut keys.slice_mut(LEN - 500..), 2).unwrap();
    let (key, ones) =
        (|index: usize| u8::from(index >= 5) + u8::from(index >= LEN - 500), LEN as u64 - 505);

    assert_eq!(hipprim::reduce(&stream, &keys, 0, op::WideSum), Ok(ones + 1000));
    let (distinct, lengths) = hipprim::run_length_encode(&stream, &keys).unwrap();
    assert_holds(&lengths, &[5, ones, 500], "lengths");
    let (_, sums) = hipprim::reduce_by_key(&stream, &keys, &keys, op::WideSum).unwrap();
    assert_holds(&sums, &[0, ones, 1000], "sums");
    let offsets = hipprim::segment_offsets(&stream, &[hipprim::Column::ascending(&keys)]).unwrap();
    assert_holds(&offsets, &[0, 5, ones + 5, LEN as u64], "offsets");
    let mut ends = stream.zeros(3).unwrap();
    hipprim::upper_bound(&stream, &keys, &distinct, &mut ends).unwrap();
    assert_holds(&ends, &[5, ones + 5, LEN as u64], "bounds");

    let segments = hipprim::Segments::from_offsets(&offsets);
    hipprim::segmented_inclusive_scan(&stream, segments, &keys, &mut output, op::Sum).unwrap();
    assert_each(&output, |index| {
        [0, index.wrapping_sub(4), 2 * (index + 501).saturating_sub(LEN)][key(index) as usize] as u8
    });
    assert_eq!(hipprim::partition(&stream, &keys, &keys, &mut output), Ok(LEN - 5));
    assert_each(&output, |index| key((index + 5) % LEN));
    hipprim::merge(&stream, &keys.slice(3..), &keys.slice(..3), &mut output).unwrap();
    assert_each(&output, key);
}

#[test]
#[ignore = "needs a real GPU"]
fn every_config_with_many_tiles_for_each_block() {
    let (_alone, stream, keys) = (ALONE.lock(), stream(), data::keys::<u32>(PERIOD, 3));
    let (expected, device_keys) =
        (reference::argsort(&keys, Order::Ascending), stream.upload(&keys).unwrap());
    for config in MergeSort::new().order(LESS).built_configs::<u32, u32>(stream.device().arch()) {
        let mut indices = stream.zeros(keys.len()).unwrap();
        MergeSort::new()
            .order(LESS)
            .config(config)
            .argsort(&stream, &device_keys, &mut indices)
            .unwrap();
        assert_holds(&indices, &expected, format_args!("{config:?}"));
    }
}

#[test]
#[ignore = "takes a minute"]
fn eight_threads_for_a_minute() {
    let (_alone, shared) = (ALONE.lock(), stream());
    let run_for = |duration: Duration| {
        let deadline = Instant::now() + duration;
        thread::scope(|scope| {
            for thread in 0..8 {
                let (shared, own) = (&shared, stream());
                let (owner, user) = [
                    (shared.clone(), shared.clone()),
                    (own.clone(), own.clone()),
                    (own.clone(), shared.clone()),
                    (shared.clone(), own),
                ][thread % 4]
                    .clone();
                scope.spawn(move || {
                    (0..)
                        .take_while(|_| Instant::now() < deadline)
                        .for_each(|round| sort_and_scan(&owner, &user, round * 8 + thread as u64))
                });
            }
        });
        shared.release_scratch().unwrap();
        foreign::free_bytes(shared.device().backend())
    };
    let free_once_warm = run_for(Duration::from_secs(3));
    assert!(run_for(Duration::from_secs(60)) >= free_once_warm, "device memory grew");
}

fn sort_and_scan(owner: &Stream, user: &Stream, seed: u64) {
    let len = fastrand::Rng::with_seed(seed).usize(..1 << (10 + seed % 11));
    let (keys, values) = (data::keys::<u32>(len, seed), data::noise::<u64>(len, seed));
    let (mut device_keys, mut device_values) =
        (owner.upload(&keys).unwrap(), owner.upload(&values).unwrap());
    hipprim::merge_sort_pairs(user, &mut device_keys, &mut device_values).unwrap();
    ScanByKey::new().inclusive_in_place(user, &device_keys, &mut device_values, op::Sum).unwrap();
    let indices = reference::argsort(&keys, Order::Ascending);
    assert_holds(
        &device_values,
        &reference::scan(
            &reference::gather(&keys, &indices),
            &reference::gather(&values, &indices),
            None,
            u64::wrapping_add,
        ),
        seed,
    );
}
