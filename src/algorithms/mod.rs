//! One folder for each algorithm: its one-line calls, its options value and its plan.

pub(crate) mod columns;
pub(crate) mod fill;
pub(crate) mod merge;
pub(crate) mod merge_sort;
pub(crate) mod permute;
pub(crate) mod reduce;
pub(crate) mod runs;
pub(crate) mod scan;
pub(crate) mod scan_by_key;
pub(crate) mod search;
pub(crate) mod segmented_sort;
pub(crate) mod segments;
pub(crate) mod select;
pub(crate) mod sequence;
pub(crate) mod sort;
pub(crate) mod top_k;
pub(crate) mod transform;
