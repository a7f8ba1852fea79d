//! The kernels of gather and scatter.

use crate::algorithms::shared::elementwise_knobs;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "map/permute", configs: &[AnyConfig::of::<PermuteConfig>()], instances };

elementwise_knobs! {
    /// The shape of a gather or a scatter. Its items are the words that an item is moved in.
    pub struct PermuteConfig in "permute" = [256, 4];
}

/// Does either, for items of any size.
pub const PERMUTE: Tiled<PermuteConfig> = Tiled::new("Permute");

/// Picks one item for each place that a scatter writes.
pub const PICK_WINNERS: Tiled<PermuteConfig> = Tiled::new("PickWinners");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    match functor.role {
        Role::None => target.elementwise(&[PERMUTE, PICK_WINNERS], &[]),
        _ => Ok(Vec::new()),
    }
}
