//! The sort that picks its own method, beside both of the peer's sorts, and the argsort.

use bytemuck::Pod;
use hipprim::Key;

use super::workload::{Pairs, SortWorkload};
use crate::cases::{Case, LARGE};
use crate::inputs::{FromBits, Pattern};
use crate::primitive::{self, Input, LENGTHS, random};

pub fn cases() -> Vec<Case> {
    use Pattern::{Bell, Below2To20, Equal, Hot, Outlier, Random, SixteenKeys, Skewed, Sorted};
    let mut cases = Vec::new();
    for len in [1 << 18, 1 << 20, 1 << 22, 1 << 23, 1 << 24, 1 << 28] {
        cases.extend([
            case::<u32, ()>("u32", Random, len),
            case::<u64, ()>("u64", Random, len),
            case::<u32, u32>("u32+u32", Random, len),
            case::<u64, u64>("u64+u64", Random, len),
            case::<u8, ()>("u8", Random, len),
            case::<u16, ()>("u16", Random, len),
            case::<u16, u32>("u16+u32", Random, len),
        ]);
    }
    for len in LARGE {
        cases.extend([
            case::<u64, u32>("u64+u32", Random, len),
            // The peer is told which bits vary.
            case::<u64, u32>("u64+u32:20", Below2To20, len),
            case::<f32, ()>("f32", Bell, len),
            case::<f32, u32>("f32+u32", Bell, len),
        ]);
        for pattern in [Sorted, Equal, SixteenKeys, Skewed, Outlier, Hot] {
            cases.extend([
                case::<u32, ()>("u32", pattern, len),
                case::<u64, u64>("u64+u64", pattern, len),
            ]);
        }
    }
    cases.extend(LENGTHS.map(argsort));
    cases
}

pub fn for_tuning(len: usize) -> Vec<Case> {
    vec![
        case::<u8, ()>("u8", Pattern::Random, len),
        case::<u16, u32>("u16+u32", Pattern::Random, len),
        case::<u32, u32>("u32+u32", Pattern::Random, len),
        case::<u32, ()>("u32", Pattern::Random, len),
        case::<u64, ()>("u64", Pattern::Random, len),
        case::<u64, u32>("u64+u32", Pattern::Random, len),
        case::<u64, u64>("u64+u64", Pattern::Random, len),
    ]
}

fn case<K: Key + FromBits, V: Pod + Send>(
    types: &'static str,
    pattern: Pattern,
    len: usize,
) -> Case {
    let has_values = size_of::<V>() > 0;
    Case::new(
        &format!("fastest/{types}/{}", pattern.name()),
        len,
        size_of::<K>() + size_of::<V>(),
        move |stream| {
            let workload = SortWorkload::<K, V>::new(
                stream,
                pattern,
                len,
                move |stream, Pairs { keys, values }| {
                    if has_values {
                        hipprim::sort_pairs(stream, keys, values)
                    } else {
                        hipprim::sort(stream, keys)
                    }
                },
            )?;
            // SAFETY: each caller names its types as `peers/` does.
            Ok(Box::new(unsafe { workload.beside_sorts(types)? }))
        },
    )
    .with_peers([format!("merge {types}"), format!("radix {types}")])
    .of_call(if has_values { "sort_pairs" } else { "sort" })
}

fn argsort(len: usize) -> Case {
    let keys = |len| Input { keys: random(len), values: Vec::new(), split: 0 };
    primitive::case("argsort/u32/random", len, 2.0, keys, |stream, input, output| {
        hipprim::argsort(stream, &input.keys, &mut output.values)
    })
}
