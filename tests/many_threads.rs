//! The host back end under more threads than a process could map stacks for.
#![cfg(feature = "host")]

use std::sync::Barrier;
use std::{fs, thread};

use hipprim::Device;
use hipprim_tests::data;

#[test]
fn launches_wait_their_turn_and_few_mappings_stay() {
    const THREADS: usize = 600;
    let start = Barrier::new(THREADS);
    let sort = |seed| {
        let (stream, mut keys) =
            (Device::host().stream().unwrap(), data::noise::<u32>(20_000, seed));
        let mut buffer = stream.upload(&keys).unwrap();
        start.wait();
        hipprim::merge_sort(&stream, &mut buffer).unwrap();
        keys.sort_unstable();
        assert!(buffer.to_vec().unwrap() == keys);
    };
    thread::scope(|scope| {
        for seed in 0..THREADS as u64 {
            scope.spawn(move || sort(seed));
        }
    });
    let mappings = fs::read_to_string("/proc/self/maps").unwrap().lines().count();
    assert!(mappings < 12_000, "{mappings} mappings stay");
}
