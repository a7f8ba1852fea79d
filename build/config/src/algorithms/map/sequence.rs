//! The kernel that counts from 0.

use crate::algorithms::shared::ElementwiseConfig;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "map/sequence", configs: &[], instances };

/// Writes indices of any type.
pub const SEQUENCE: Tiled<ElementwiseConfig> = Tiled::new("Sequence");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    match functor.role {
        Role::None => target.elementwise(&[SEQUENCE], &[]),
        _ => Ok(Vec::new()),
    }
}
