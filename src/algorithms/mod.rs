//! One folder for each algorithm: its one-line calls, its options value and its plan.

pub(crate) mod fill;
pub(crate) mod merge_sort;
pub(crate) mod permute;
pub(crate) mod scan_by_key;
pub(crate) mod sequence;
