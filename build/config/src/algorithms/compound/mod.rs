//! The kernels of the calls that are composed of others.

pub mod by_index;
pub mod take;

use crate::description::Description;

pub(super) const ALL: &[Description] = &[by_index::DESCRIPTION, take::DESCRIPTION];
