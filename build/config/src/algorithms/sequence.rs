//! Counting from 0.

use crate::description::Description;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: "sequence",
    format: None,
    instances: |functor, _| Ok(functor.if_none(&[SEQUENCE])),
};

/// For any index type.
pub const SEQUENCE: Shape = Shape::new("Sequence", &[]);
