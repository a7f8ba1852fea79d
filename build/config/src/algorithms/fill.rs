//! Filling memory.

use crate::description::Description;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: "fill",
    format: None,
    instances: |functor, _| Ok(functor.if_none(&[CLEAR, REPEAT])),
};

/// Zeroes a few words of scratch.
pub const CLEAR: Shape = Shape::new("Clear", &[]);

/// Writes an item of any size again and again.
pub const REPEAT: Shape = Shape::new("Repeat", &[]);
