//! The kernel that compares a table's neighbouring rows.

use super::elementwise::ElementwiseConfig;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "shared/row_keys", configs: &[], instances };

/// Marks the rows that differ from the one before.
pub const MARK_ROW_CHANGES: Tiled<ElementwiseConfig> = Tiled::new("MarkRowChanges");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    match functor.role {
        Role::None => target.elementwise(&[MARK_ROW_CHANGES], &[]),
        _ => Ok(Vec::new()),
    }
}
