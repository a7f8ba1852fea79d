//! What `hipprim` and its build must agree on: architectures, configs and tuning tables.
//!
//! Use these types through `hipprim`. Whatever it does not re-export may change in any release.

mod arch;
pub mod candidates;
mod check;
#[cfg(feature = "file")]
pub mod file;
mod merge_sort;
mod scan_by_key;
mod shape;
mod table;

pub use arch::{Arch, Backend, IS_AMD_SHAPED, UnknownArch};
pub use check::ConfigError;
pub use merge_sort::{MAX_MOVED_KEY_BYTES, MOVED_VALUE_BYTES, MergeSortConfig};
pub use scan_by_key::{BlockScan, ScanByKeyConfig, Transfer};
pub use shape::Shape;
pub use table::{Config, Row, Sizes, Table};
