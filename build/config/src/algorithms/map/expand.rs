//! The kernel that tells each item its segment.

use crate::arch::Arch;
use crate::check::{ConfigError, block_size, fits_lds, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::tile_knobs;
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "map/expand", configs: &[AnyConfig::of::<ExpandConfig>()], instances };

tile_knobs! {
    /// The shape of `expand`. Its tile counts items and segments together.
    pub struct ExpandConfig in "expand" {}
}

impl ExpandConfig {
    fn lds_bytes(&self) -> usize {
        4 * self.tile() + self.block_size as usize / 8 + 40
    }
}

impl Config for ExpandConfig {
    fn formula(_: &impl Defaults, _: &Arch, _: Sizes) -> Self {
        Self { block_size: 128, items_per_thread: 15 }
    }

    fn check(&self, arch: &Arch, _: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        within("items_per_thread", self.items_per_thread.into(), 1, 31)?;
        fits_lds("items_per_thread", self.lds_bytes(), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 0..=0)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[64, 128, 256], &[15, 23, 31], make)
    }
}

/// It takes no functor.
pub const EXPAND: Tiled<ExpandConfig> = Tiled::new("Expand");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::None {
        return Ok(Vec::new());
    }
    target.for_each(Sizes::NONE, |config| {
        Instance::of_shape(EXPAND.shape(&config), &[]).with_lds(config.lds_bytes())
    })
}
