//! The sorts, and top-k.
//!
//! A call asks `plan` for a sort of any types. That makes it a `job` of the sizes that kernels move,
//! for one of the methods: `merging`, `counting` or `segments`.

mod columns;
mod counting;
mod fastest;
mod job;
mod merge_sort;
mod merging;
mod plan;
mod segmented;
mod segments;
mod slots;
mod top_k;

pub use self::columns::*;
pub use self::fastest::*;
pub use self::merge_sort::*;
pub use self::segmented::*;
pub use self::top_k::*;
