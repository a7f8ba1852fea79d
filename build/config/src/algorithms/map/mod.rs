//! The kernels that treat each item on its own.

pub mod permute;
pub mod sequence;
pub mod transform;

use crate::description::Description;

pub(super) const ALL: &[Description] =
    &[permute::DESCRIPTION, sequence::DESCRIPTION, transform::DESCRIPTION];
