//! The calls that combine neighbouring items: scans, reductions and runs.

mod arg;
mod reduce;
mod reduction;
mod runs;
mod scan;
mod scan_by_key;
mod scan_plan;
mod segment_offsets;

pub use self::arg::*;
pub use self::reduce::*;
pub(super) use self::reduction::Reduction;
pub use self::runs::*;
pub use self::scan::*;
pub use self::scan_by_key::*;
pub use self::segment_offsets::*;
