//! The kernels for keys that are already sorted.

pub mod bounds;
pub mod merge;

use crate::description::Description;

pub(super) const ALL: &[Description] = &[bounds::DESCRIPTION, merge::DESCRIPTION];
