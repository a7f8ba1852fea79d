//! Runs of equal rows. Its calls are plans over the kernels of selection and reduction, and this one.

use crate::description::{Description, Functor, Instance, Role};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: "runs",
    format: None,
    instances: |Functor { role, name, item, .. }, _| {
        let instance =
            (*role == Role::Comparator).then(|| Instance::new(MARK_CHANGES, &[&item.name, name]));
        Ok(Vec::from_iter(instance))
    },
};

/// Marks where one column changes.
pub const MARK_CHANGES: Shape = Shape::new("MarkChanges", &[]);
