//! Benchmarks of the scans, the reductions and the calls on runs.

mod by_key;
mod fused;
mod runs;
mod segments;

use super::Suite;
use crate::cases::{Case, Extent};
use crate::primitive::LENGTHS;

pub const SUITE: Suite = Suite { cases, for_tuning };

fn cases() -> Vec<Case> {
    let of_4_bytes = LENGTHS.into_iter().flat_map(|len| {
        [segments::whole(len), segments::arg(len), segments::in_segments(len), runs::cases(len)]
    });
    let by_key = by_key::cases::<i32, f32>("i32+f32").chain(by_key::cases::<i64, f64>("i64+f64"));
    by_key.chain(of_4_bytes.flatten()).chain(segments::arg(151_936)).chain(fused::cases()).collect()
}

fn for_tuning(len: usize) -> Vec<Case> {
    // Long runs are the hard case, as they make the look-back count.
    let (run, whole) = (Some(len / 16), Extent::Whole);
    let by_key = [
        by_key::case::<i32, f32>("i32+f32", run, whole, len),
        by_key::case::<i64, f64>("i64+f64", run, whole, len),
    ];
    let by_run = runs::cases(len)
        .into_iter()
        .filter(|case| case.name.starts_with("reduce_by_key/u32+f32/16/"));
    by_key
        .into_iter()
        .chain(segments::whole(len))
        .chain(segments::in_rows(256, len))
        .chain(by_run)
        .collect()
}
