//! The calls on keys that are already sorted.

mod bounds;
mod merge;
mod merge_plan;
mod samples;

pub use self::bounds::*;
pub use self::merge::*;
