//! The kernels that pick out each row's first keys, around the sorts that do the rest.

use super::merge_sort::MAX_MOVED_KEY_BYTES;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description { name: "top_k", format: None, instances };

/// The one pass over all the keys, which must be small enough to move.
pub const BEST_OF_GROUPS: Shape = Shape::new("BestOfGroups", &[]);

/// Copies the chosen groups' keys together. It takes no functor.
pub const GATHER_GROUPS: Shape = Shape::new("GatherGroups", &[]);

/// Writes the start of each sorted segment. It takes no functor.
pub const TAKE_FIRST: Shape = Shape::new("TakeFirst", &[]);

fn instances(functor: &Functor, _: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role: Role::Comparator, name, item, .. } = functor else {
        return Ok(functor.if_none(&[GATHER_GROUPS, TAKE_FIRST]));
    };
    let is_moved = item.bytes <= MAX_MOVED_KEY_BYTES;
    Ok(Vec::from_iter(is_moved.then(|| Instance::new(BEST_OF_GROUPS, &[&item.name, name]))))
}
