//! The kernel of a user's equality. Other kernels compare built-in keys themselves.

use crate::algorithms::shared::ElementwiseConfig;
use crate::description::{Description, Functor, Instance, Origin, Role, Target, Unfit};
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "select/heads", configs: &[], instances };

/// Marks the first key of each run. Scans and selections read these marks in place of the keys.
pub const MARK_HEADS: Tiled<ElementwiseConfig> = Tiled::new("MarkHeads");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    match functor {
        Functor { role: Role::Equality, origin: Origin::User, name, item, .. } => {
            target.elementwise(&[MARK_HEADS], &[&item.name, name])
        }
        _ => Ok(Vec::new()),
    }
}
