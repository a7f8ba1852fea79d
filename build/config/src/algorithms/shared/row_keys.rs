//! The kernels that turn a table's rows into keys.

use super::elementwise::ElementwiseConfig;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "shared/row_keys", configs: &[], instances };

/// Packs several numbers into one key, or makes the key of a string.
pub const MAKE_ROW_KEYS: Tiled<ElementwiseConfig> = Tiled::new("MakeRowKeys");

/// Marks where those keys would change.
pub const MARK_ROW_CHANGES: Tiled<ElementwiseConfig> = Tiled::new("MarkRowChanges");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    match functor.role {
        Role::None => target.elementwise(&[MAKE_ROW_KEYS, MARK_ROW_CHANGES], &[]),
        _ => Ok(Vec::new()),
    }
}
