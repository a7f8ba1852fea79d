//! The kernels that read the fields of a derived key.

use super::elementwise::ElementwiseConfig;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "shared/derived_keys", configs: &[], instances };

/// Makes the numbers or strings that stand in for the keys.
pub const PACK_FIELDS: Tiled<ElementwiseConfig> = Tiled::new("PackFields");

/// Marks each key that is not equal to the one before.
pub const MARK_UNEQUAL: Tiled<ElementwiseConfig> = Tiled::new("MarkUnequal");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    match functor.role {
        Role::None => target.elementwise(&[PACK_FIELDS, MARK_UNEQUAL], &[]),
        _ => Ok(Vec::new()),
    }
}
