//! Gather and scatter.

use crate::description::Description;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: "permute",
    format: None,
    instances: |functor, _| Ok(functor.if_none(&[PERMUTE, PICK_WINNERS])),
};

/// Does either, for items of any size.
pub const PERMUTE: Shape = Shape::new("Permute", &[]);

/// Picks one item for each place that a scatter writes.
pub const PICK_WINNERS: Shape = Shape::new("PickWinners", &[]);
