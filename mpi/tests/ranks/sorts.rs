use std::ops::Range;

use fastrand::Rng;
use hipprim::bytemuck::{self, Pod};
use hipprim::{Key, f16};
use hipprim_mpi::{Sort, Traffic};

use crate::{Rank, assert_same_bits};

fn noise<T: Pod>(len: usize) -> Vec<T> {
    let mut items = vec![T::zeroed(); len];
    if size_of::<T>() > 0 {
        Rng::with_seed(len as u64).fill(bytemuck::cast_slice_mut(&mut items));
    }
    items
}

#[track_caller]
fn check<K: Key, V: Pod>(here: &Rank, mut sort: Sort, keys: &[K], share: Range<usize>) -> Traffic {
    let (stream, values) = (&here.stream, noise::<V>(keys.len()));
    let case =
        format!("{sort:?} of {share:?} of {} {}", keys.len(), std::any::type_name::<(K, V)>());
    let (mut all_keys, mut all_values) =
        (stream.upload(keys).unwrap(), stream.upload(&values).unwrap());
    let mut keys = stream.upload(&keys[share.clone()]).unwrap();
    let mut values = stream.upload(&values[share.clone()]).unwrap();
    let mut alone = hipprim::Sort::new();
    if case.contains("Descending") {
        alone = alone.descending();
    }
    alone.pairs(stream, &mut all_keys, &mut all_values).unwrap();
    if size_of::<V>() == 0 {
        sort.keys(&here.world, stream, &mut keys).unwrap();
    } else {
        sort.pairs(&here.world, stream, &mut keys, &mut values).unwrap();
    }
    assert_same_bits(&keys, &all_keys.slice(share.clone()), &case);
    assert_same_bits(&values, &all_values.slice(share), &case);
    sort.traffic()
}

pub fn each_pattern_and_layout(here: &Rank) {
    const LEN: usize = 20_000;
    let random = noise::<u32>(LEN);
    let skewed = random.iter().map(|key| key >> (key % 32) >> 8).collect();
    let (sorted, reversed) = ((0..LEN as u32).collect(), (0..LEN as u32).rev().collect());
    for keys in [random, vec![7; LEN], sorted, reversed, skewed] {
        for share in here.shares(LEN) {
            let traffic = check::<u32, u32>(here, Sort::new(), &keys, share);
            assert!(traffic.split_rounds <= 3, "{traffic:?}");
        }
    }
}

pub fn each_kind_of_key_and_value(here: &Rank) {
    const LEN: usize = 3000;
    let [_, share, ..] = here.shares(LEN);
    let awkward = [0.0, -0.0, f32::NAN, -f32::NAN, f32::INFINITY, -1.5];
    let floats = Vec::from_iter(noise::<u8>(LEN).iter().map(|&at| awkward[at as usize % 6]));
    for sort in [Sort::new(), Sort::new().descending()] {
        check::<f32, ()>(here, sort.clone(), &floats, share.clone());
        check::<f32, [u8; 3]>(here, sort.clone(), &floats, share.clone());
        check::<i8, u128>(here, sort.clone(), &noise(LEN), share.clone());
        check::<f16, [u32; 32]>(here, sort.clone(), &noise(LEN), share.clone());
        check::<i128, u8>(here, sort, &noise(LEN), share.clone());
    }
    let mut keys = here.stream.upload(&floats[share]).unwrap();
    let mut nothing = here.stream.zeros::<()>(keys.len()).unwrap();
    hipprim_mpi::sort_pairs(&here.world, &here.stream, &mut keys, &mut nothing).unwrap();
}

pub fn few_items_or_none(here: &Rank) {
    for len in [0, 1, here.size + 1] {
        for share in here.shares(len) {
            check::<u64, u16>(here, Sort::new(), &noise(len), share);
        }
    }
}

/// A lower limit takes the path of messages above 2^31 bytes.
pub fn messages_above_the_limit(here: &Rank) {
    let [even, uneven, ..] = here.shares(3000);
    let in_chunks = Sort::new().chunk_bytes(2000);
    let traffic = check::<u64, u32>(here, in_chunks.clone(), &noise(3000), even);
    let rounds = if here.size == 1 { 0 } else { 2 * (3000 / here.size).div_ceil(2000 / 8) };
    assert_eq!(traffic.exchange_rounds, rounds);
    check::<u8, [u8; 3]>(here, in_chunks.clone(), &noise(3000), uneven.clone());
    check::<u32, ()>(here, Sort::new().chunk_bytes(0), &noise(20), here.shares(20)[1].clone());
    if here.stream.device().backend() == hipprim::Backend::Host {
        // SAFETY: any MPI takes the host's pointers.
        check::<u64, u32>(here, unsafe { in_chunks.gpu_aware() }, &noise(3000), uneven);
    }
}

pub fn an_item_travels_at_most_once(here: &Rank) {
    let len = 1000 * here.size;
    let [share, ..] = here.shares(len);
    let sent = |keys: &[u32]| check::<u32, u64>(here, Sort::new(), keys, share.clone()).item_bytes;
    assert_eq!(sent(&vec![7; len]), 0);
    let stays = 2 * here.rank + 1 == here.size;
    assert_eq!(sent(&Vec::from_iter((0..len as u32).rev())), if stays { 0 } else { 12_000 });
}
