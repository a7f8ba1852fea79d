//! Scans, reductions and runs.

mod custom_scan;
mod runs;
pub mod scan;
mod segments;
mod sums;
