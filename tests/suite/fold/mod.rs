//! Scans, reductions and runs.

mod custom_scan;
mod extremes;
mod rows;
mod runs;
pub mod scan;
mod segments;
mod sums;
