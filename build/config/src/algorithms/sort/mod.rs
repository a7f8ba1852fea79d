//! The kernels that sort.

pub mod counting;
pub mod counting_configs;
pub mod merge_sort_config;
pub mod merging;
pub mod rows;
pub mod segments;
pub mod top_k;

use crate::description::Description;

pub(super) const ALL: &[Description] = &[
    counting::DESCRIPTION,
    merging::DESCRIPTION,
    rows::DESCRIPTION,
    segments::DESCRIPTION,
    top_k::DESCRIPTION,
];
