//! The kernels that turn a table's rows into keys, and the merge sort's for strings.

use super::merge_sort;
use crate::description::{Description, Functor, Instance, Role, Target, Type, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description =
    Description { name: "columns", format: None, instances };

/// Packs several numbers into one key, or makes a string's.
pub const MAKE_ROW_KEYS: Shape = Shape::new("MakeRowKeys", &[]);

/// Marks where those keys would change.
pub const MARK_ROW_CHANGES: Shape = Shape::new("MarkRowChanges", &[]);

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::None {
        return Ok(Vec::new());
    }
    let key = Type { name: "hipprim_string_key".into(), bytes: 16 };
    let order = Functor {
        role: Role::Comparator,
        name: "hipprim::StringOrder".into(),
        item: key.clone(),
        second_item: None,
        operand: key,
        own_fold_bytes: None,
    };
    let mut instances = merge_sort::instances(&order, target)?;
    // Strings always carry their rows' indices.
    instances.retain(|instance| instance.arguments[1] != merge_sort::VALUES[0]);
    instances.extend(functor.if_none(&[MAKE_ROW_KEYS, MARK_ROW_CHANGES]));
    Ok(instances)
}
