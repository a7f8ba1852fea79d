//! The kernels that treat each item on its own.

pub mod expand;
pub mod permute;
pub mod sequence;
pub mod transform;

use crate::description::Description;

pub(super) const ALL: &[Description] =
    &[expand::DESCRIPTION, permute::DESCRIPTION, sequence::DESCRIPTION, transform::DESCRIPTION];
