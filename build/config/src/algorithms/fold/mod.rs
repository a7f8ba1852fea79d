//! The kernels that combine neighbouring items.

pub mod changes;
pub mod reduce;
pub mod runs;
pub mod scan;
pub mod scan_config;

pub(super) use self::reduce::{MAX_OUTPUT_BYTES, wave_folds};
use crate::description::Description;

pub(super) const ALL: &[Description] =
    &[changes::DESCRIPTION, reduce::DESCRIPTION, runs::DESCRIPTION, scan::DESCRIPTION];
