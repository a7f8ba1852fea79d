//! The kernels that gather strings and bits.

use crate::algorithms::shared::elementwise_knobs;
use crate::arch::Arch;
use crate::check::{ConfigError, block_size, fits_lds, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::tile_knobs;
use crate::shape::{Shape, Tiled};

pub(super) const DESCRIPTION: Description = Description {
    folder: "compound/take",
    configs: &[AnyConfig::of::<GatherStringsConfig>(), AnyConfig::of::<GatherBitsConfig>()],
    instances,
};

elementwise_knobs! {
    /// The shape of `gather_bits`.
    pub struct GatherBitsConfig in "gather_bits" = [256, 8];
}

tile_knobs! {
    /// The shape of `gather_strings`. The items of its first kernel are strings. Its bands go by those too.
    pub struct GatherStringsConfig in "gather_strings" {
        /// The words of 16 bytes that a thread of the second kernel copies.
        words_per_thread: u32,
    }
}

impl GatherStringsConfig {
    /// The second kernel.
    pub fn copy(&self) -> Shape {
        Shape::new("CopyStrings", &[self.block_size, self.words_per_thread])
    }

    /// A block's share of the output. One word is left for a share that starts within a word.
    pub fn bytes_per_block(&self) -> usize {
        16 * (self.copy().tile() - 1)
    }

    fn lds_bytes(&self) -> usize {
        12 * self.copy().tile() + 48
    }
}

impl Config for GatherStringsConfig {
    fn formula(_: &impl Defaults, _: &Arch, _: Sizes) -> Self {
        Self { block_size: 256, items_per_thread: 8, words_per_thread: 4 }
    }

    fn check(&self, arch: &Arch, _: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        within("items_per_thread", self.items_per_thread.into(), 1, 16)?;
        within("words_per_thread", self.words_per_thread.into(), 1, 16)?;
        fits_lds("words_per_thread", self.lds_bytes(), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 0..=0)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        every_pair(&[256, 512], &[2, 4, 8], |block_size, words_per_thread| Self {
            block_size,
            items_per_thread: 8,
            words_per_thread,
        })
    }
}

/// Adds up the lengths of the strings. Like the others here, it takes no functor.
pub const STRING_OFFSETS: Tiled<GatherStringsConfig> = Tiled::new("StringOffsets");

/// Gathers bits.
pub const TAKE_BITS: Tiled<GatherBitsConfig> = Tiled::new("TakeBits");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::None {
        return Ok(Vec::new());
    }
    let mut instances = target.elementwise(&[TAKE_BITS], &[])?;
    for config in target.configs(Sizes::NONE)? {
        let offsets = Instance::of_shape(STRING_OFFSETS.shape(&config), &[]);
        instances.push(offsets.with_lds(config.block_size as usize / 4 + 16));
        instances.push(Instance::of_shape(config.copy(), &[]).with_lds(config.lds_bytes()));
    }
    Ok(instances)
}
