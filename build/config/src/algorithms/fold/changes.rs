//! The kernel that finds runs in a column with a user's comparator.

use crate::algorithms::shared::ElementwiseConfig;
use crate::description::{Description, Functor, Instance, Origin, Role, Target, Unfit};
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "fold/changes", configs: &[], instances };

/// Marks each key that does not tie with the one before.
pub const MARK_CHANGES: Tiled<ElementwiseConfig> = Tiled::new("MarkChanges");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    match functor {
        Functor { role: Role::Comparator, origin: Origin::User, name, item, .. } => {
            target.elementwise(&[MARK_CHANGES], &[&item.name, name])
        }
        _ => Ok(Vec::new()),
    }
}
