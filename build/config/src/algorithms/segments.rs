//! What goes before any kernel that takes offsets.

use crate::description::Description;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: "segments",
    format: None,
    instances: |functor, _| Ok(functor.if_none(&[COUNT_BOUNDARIES])),
};

/// Finds which offsets fall in each tile.
pub const COUNT_BOUNDARIES: Shape = Shape::new("CountBoundaries", &[]);
