//! `sort_pairs` of keys that repeat and cluster, with `u32` values, beside the peer's radix sort.

use bytemuck::Pod;
use hipprim::Key;

use super::workload::{Pairs, SortWorkload};
use crate::cases::Case;
use crate::inputs::{generate, hash};
use crate::real_keys::{F32_KINDS, F64_KINDS, Kind, U32_KINDS, U64_KINDS};

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for len in [1 << 20, 1 << 23, 1 << 26, 1 << 28] {
        cases.extend(U32_KINDS.map(|kind| case("real/u32+u32", kind, len)));
        cases.extend(F32_KINDS.map(|kind| case("real/f32+u32", kind, len)));
        cases.extend(U64_KINDS.map(|kind| case("real/u64+u32", kind, len)));
        cases.extend(F64_KINDS.map(|kind| case("real/f64+u32", kind, len)));
    }
    for len in [1 << 23, 1 << 26, 1 << 28, 1 << 29, 1 << 30] {
        cases.extend([
            case("even/u32+u32", ("random", |index, _| hash(index) as u32), len),
            case("even/u64+u32", ("random", |index, _| hash(index)), len),
            case("even/u32+u32", ("misleading", |index, len| misleading(index, len) as u32), len),
            case("even/u64+u32", ("misleading", misleading), len),
        ]);
    }
    cases
}

/// `group` ends with the types, as the peers name them.
fn case<K: Key + Pod + Send>(group: &'static str, (name, key): Kind<K>, len: usize) -> Case {
    let types = group.rsplit('/').next().unwrap_or(group);
    Case::new(&format!("{group}/{name}"), len, size_of::<K>() + 4, move |stream| {
        let keys = generate(len, |index| key(index as u64, len as u64));
        let workload =
            SortWorkload::<K, u32>::of_keys(stream, &keys, |stream, Pairs { keys, values }| {
                hipprim::sort_pairs(stream, keys, values)
            })?;
        // SAFETY: each caller names its types as `peers/` does.
        Ok(Box::new(unsafe { workload.beside_radix_sort(types)? }))
    })
    .with_peers([format!("radix {types}"), String::new()])
    .of_call("sort_pairs")
}

/// Random keys, but for zeros wherever the sort takes its sample.
fn misleading(index: u64, len: u64) -> u64 {
    if is_sampled(index, len) { 0 } else { hash(index) }
}

/// Follows `take_sample` in `hip/hipprim/kernels/sort/counting/fit_digits.h`, for the first level.
fn is_sampled(index: u64, len: u64) -> bool {
    const PLACES: u64 = 768;
    let place = |which: u64| {
        let mixed = (which as u32).wrapping_mul(0x9e37_79b9);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
        which * len / PLACES + ((u64::from(mixed) * (len / PLACES)) >> 32)
    };
    let stretch = index * PLACES / len;
    (stretch.saturating_sub(1)..=stretch + 1).any(|which| index.wrapping_sub(place(which)) < 3)
}
