//! The kernels that fill memory.

use super::elementwise::{ElementwiseConfig, elementwise_knobs};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description = Description {
    folder: "shared/fill",
    configs: &[AnyConfig::of::<ElementwiseConfig>(), AnyConfig::of::<FillConfig>()],
    instances,
};

elementwise_knobs! {
    /// The shape of a fill. Its items are words of 16 bytes.
    pub struct FillConfig in "fill" = [256, 16];
}

/// Zeroes a few words of scratch.
pub const CLEAR: Tiled<ElementwiseConfig> = Tiled::new("Clear");

/// Writes an item of any size again and again.
pub const REPEAT: Tiled<FillConfig> = Tiled::new("Repeat");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::None {
        return Ok(Vec::new());
    }
    Ok([target.elementwise(&[CLEAR], &[])?, target.elementwise(&[REPEAT], &[])?].concat())
}
