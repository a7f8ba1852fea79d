//! What goes before any kernel that takes offsets.

use crate::description::{Description, Instance};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: "segments",
    format: None,
    instances: |functor, _| Ok(functor.if_none(&[COUNT_BOUNDARIES]).into_iter().map(checks_offsets).collect()),
};

/// Checks the offsets, and finds which fall in each tile.
pub const COUNT_BOUNDARIES: Shape = Shape::new("CountBoundaries", &[]);

/// Such a kernel has a byte of LDS for each wave.
pub(super) fn checks_offsets(instance: Instance) -> Instance {
    instance.with_lds(8)
}
