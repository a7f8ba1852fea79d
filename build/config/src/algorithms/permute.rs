//! Gather and scatter.

use crate::description::Description;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: "permute",
    format: None,
    instances: |functor, _| Ok(functor.if_none(&[PERMUTE])),
};

/// Does either, for items of any size.
pub const PERMUTE: Shape = Shape::new("Permute", &[]);
