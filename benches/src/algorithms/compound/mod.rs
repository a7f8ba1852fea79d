//! Benchmarks of the calls that are composed of others.

mod by_index;
mod take;

use super::Suite;
use crate::primitive::LENGTHS;

pub const SUITE: Suite = Suite {
    cases: || {
        let by_index =
            LENGTHS[..3].iter().chain(&[60_000_000]).flat_map(|&len| by_index::cases(len));
        by_index
            .chain(
                LENGTHS
                    .into_iter()
                    .flat_map(|len| by_index::histograms(len).into_iter().chain(take::cases(len))),
            )
            .collect()
    },
    for_tuning: |len| {
        [by_index::cases(len), by_index::histograms(len), take::cases(len)]
            .into_iter()
            .flatten()
            .collect()
    },
};
