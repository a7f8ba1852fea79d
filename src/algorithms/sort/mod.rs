//! The sorts, and top-k.
//!
//! A call hands its request to `any_keys`, which turns derived keys into ones that kernels compare.
//! `plan` then makes it a `job` of the sizes that kernels move, for one of three methods: `merging`,
//! `counting` or `segments`.

mod any_keys;
mod columns;
mod counting;
mod fastest;
mod job;
mod merge_sort;
mod merging;
mod plan;
mod rows;
mod segmented;
mod segments;
mod slots;
mod top_k;

pub use self::columns::*;
pub use self::fastest::*;
pub(super) use self::job::Arrays;
pub use self::merge_sort::*;
pub(super) use self::plan::{Method, Payload, SortPlan, SortRequest};
pub use self::segmented::*;
pub use self::top_k::*;
