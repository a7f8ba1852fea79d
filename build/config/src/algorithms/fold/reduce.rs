//! The kernel of the reductions.

use crate::algorithms::select::least_tile;
use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, fits_lds, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::tile_knobs;
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "fold/reduce", configs: &[AnyConfig::of::<ReduceConfig>()], instances };

/// One wave's outputs must fit in LDS.
pub const MAX_OUTPUT_BYTES: usize = 512;

tile_knobs! {
    /// The shape of a reduction. Its `value_bytes` is the size of an output.
    pub struct ReduceConfig in "reduce" {}
}

impl ReduceConfig {
    /// A tile of partial results lies in LDS.
    fn lds_bytes(&self, fold_bytes: usize) -> usize {
        (self.tile() + 20) * fold_bytes + 128
    }
}

impl Config for ReduceConfig {
    /// A tile has 16 KiB on AMD and twice that elsewhere, if the outputs allow.
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let tile_bytes = if arch.is_like_amd() { 16 << 10 } else { 32 << 10 };
        let tile = tile_bytes / sizes.value.next_power_of_two().max(4) as u32;
        let block_size = tile.clamp(64, if arch.backend() == Backend::Host { 128 } else { 256 });
        Self { block_size, items_per_thread: (tile / block_size).clamp(1, 32) }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        within("block_size", self.block_size.into(), 64, 512)?;
        power_of_two("block_size", self.block_size)?;
        let most_items = (least_tile(arch) / self.block_size).min(32);
        within("items_per_thread", self.items_per_thread.into(), 1, most_items.into())?;
        power_of_two("items_per_thread", self.items_per_thread)?;
        // Sums of 16-bit floats are held in four bytes.
        fits_lds("items_per_thread", self.lds_bytes(sizes.value.max(4)), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 1..=MAX_OUTPUT_BYTES)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[128, 256, 512], &[4, 8, 16, 32], make)
    }
}

/// Reduces segments, or runs of keys.
pub const REDUCE_SEGMENTS: Tiled<ReduceConfig> = Tiled::new("ReduceSegments");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, name, item, operand, own_fold_bytes, .. } = functor;
    if *role != Role::Operator || operand.bytes > MAX_OUTPUT_BYTES {
        return Ok(Vec::new());
    }
    target.for_each(Sizes::of_value(functor.held_bytes()), |config| {
        Instance::of_shape(REDUCE_SEGMENTS.shape(&config), &[&item.name, &operand.name, name])
            .with_lds(config.lds_bytes(own_fold_bytes.unwrap_or(operand.bytes)))
    })
}
