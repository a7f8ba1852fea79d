//! Benchmarks of the sorts, and of top-k.

mod in_parts;
mod merging;
mod real;
mod tables;
mod whole;
mod workload;

use super::Suite;

pub const SUITE: Suite = Suite {
    cases: || {
        [merging::cases(), whole::cases(), real::cases(), tables::cases(), in_parts::cases()]
            .into_iter()
            .flatten()
            .collect()
    },
    // The later sorts are made of the earlier ones.
    for_tuning: |len| {
        [merging::for_tuning, in_parts::for_tuning, whole::for_tuning, in_parts::top_k_for_tuning]
            .into_iter()
            .flat_map(|cases| cases(len))
            .collect()
    },
};
