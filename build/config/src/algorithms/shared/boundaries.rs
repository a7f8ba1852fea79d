//! The kernel that goes before any other that takes offsets.

use crate::description::{Description, Functor, Instance, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description =
    Description { folder: "shared/boundaries", configs: &[], instances };

/// Checks the offsets, and finds which fall in each tile.
pub const COUNT_BOUNDARIES: Shape = Shape::new("CountBoundaries", &[]);

/// The instance of a kernel that checks offsets. It has a word of LDS for each wave.
pub(crate) fn checking_offsets(functor: &Functor, shape: Shape) -> Vec<Instance> {
    functor.if_none(&[shape]).into_iter().map(|instance| instance.with_lds(32)).collect()
}

fn instances(functor: &Functor, _: &Target) -> Result<Vec<Instance>, Unfit> {
    Ok(checking_offsets(functor, COUNT_BOUNDARIES))
}
