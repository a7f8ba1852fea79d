//! Benchmarks of the calls on sorted keys.

use super::Suite;
use crate::cases::Case;
use crate::inputs::{generate, hash};
use crate::primitive::{Call, Input, LENGTHS, case, floats, random};

pub const SUITE: Suite =
    Suite { cases: || LENGTHS.into_iter().flat_map(cases).collect(), for_tuning: cases };

/// Sorted keys, spread at random over all numbers.
fn rising(len: usize, seed: u64) -> Vec<u32> {
    let step = (1 << 32) / len as u64;
    generate(len, |index| (index as u64 * step + hash(index as u64 ^ seed) % step) as u32)
}

/// Each step of the merge takes from either half by chance.
fn two_halves(len: usize) -> Input {
    let (a, b): (Vec<u32>, Vec<u32>) =
        rising(len, 0).into_iter().partition(|&key| hash(key.into()) & 1 == 0);
    Input { split: a.len(), keys: [a, b].concat(), values: floats(len) }
}

fn needles(are_sorted: bool) -> impl Fn(usize) -> Input {
    move |len| {
        let values = if are_sorted { rising(len, !0) } else { random(len) };
        Input { keys: rising(len, 0), values, split: len }
    }
}

fn cases(len: usize) -> Vec<Case> {
    let lower_bound: Call = |stream, input, output| {
        hipprim::lower_bound(stream, &input.keys, &input.values, &mut output.values)
    };
    let searched = len.min(1 << 27);
    vec![
        case("merge/u32", len, 2.0, two_halves, |stream, Input { keys, split, .. }, output| {
            hipprim::merge(stream, &keys.slice(..split), &keys.slice(split..), &mut output.keys)
        }),
        case(
            "merge_pairs/u32+u32",
            len,
            4.0,
            two_halves,
            |stream, Input { keys, values, split }, output| {
                let (a, b) = (
                    [keys, values].map(|all| all.slice(..split)),
                    [keys, values].map(|all| all.slice(split..)),
                );
                hipprim::merge_pairs(
                    stream,
                    &a[0],
                    &a[1],
                    &b[0],
                    &b[1],
                    &mut output.keys,
                    &mut output.values,
                )
            },
        ),
        case("lower_bound/u32/random", searched, 3.0, needles(false), lower_bound),
        case("lower_bound/u32/sorted", searched, 3.0, needles(true), lower_bound),
        case("equal_range/u32/random", searched, 4.0, needles(false), |stream, input, output| {
            hipprim::equal_range(
                stream,
                &input.keys,
                &input.values,
                &mut output.keys,
                &mut output.values,
            )
        }),
        case("upper_bound/u32/random", searched, 3.0, needles(false), |stream, input, output| {
            hipprim::upper_bound(stream, &input.keys, &input.values, &mut output.values)
        }),
    ]
}
