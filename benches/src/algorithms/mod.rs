//! Each algorithm's benchmarks, and how it is tuned. Nothing else here names one.

mod functors;
mod merge_sort;
mod primitives;
mod runtime;
mod scan_by_key;
mod sort;
mod sorts_in_parts;

use anyhow::Result;
use hipprim_config::table::Section;

use crate::cases::Case;
use crate::tuner::Tuner;

pub struct Suite {
    pub cases: fn() -> Vec<Case>,
    /// None if it has nothing to tune, or nothing that this tuner can rank.
    pub tune: fn(&Tuner) -> Result<Option<Section>>,
}

pub const ALL: &[Suite] = &[
    merge_sort::SUITE,
    scan_by_key::SUITE,
    primitives::SUITE,
    sort::SUITE,
    sorts_in_parts::SUITE,
    functors::SUITE,
    runtime::SUITE,
];
