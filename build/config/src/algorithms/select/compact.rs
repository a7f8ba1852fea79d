//! The one kernel that selects, for items of every type.

use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, fits_lds, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Sizes};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::knobs;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    folder: "select/compact",
    configs: &[AnyConfig::of::<SelectConfig>()],
    instances,
};

/// A thread keeps the marks of its items in one word.
const ITEMS_PER_THREAD: u32 = 32;

knobs! {
    /// The shape of selections, partitions and the calls on runs.
    pub struct SelectConfig in "select" {
        /// Threads per block. Each has 32 items.
        block_size: u32,
    }
}

/// Every selection's tile is a multiple of this, and every reduction's tile divides it. So a reduction
/// by key finds the marks for one of its tiles within one tile of the selection that wrote them.
pub(crate) fn least_tile(arch: &Arch) -> u32 {
    if arch.backend() == Backend::Host { 4096 } else { 8192 }
}

impl SelectConfig {
    /// The kernel with this config.
    pub fn shape(&self) -> Shape {
        Shape::new("Compact", &[self.block_size, ITEMS_PER_THREAD])
    }

    fn lds_bytes(&self) -> usize {
        self.shape().tile() * 9 / 4 + self.block_size as usize * 3
    }
}

impl Config for SelectConfig {
    /// Large tiles keep the look-back's waits few, but each item takes two bytes of LDS.
    fn formula(_: &impl Defaults, arch: &Arch, _: Sizes) -> Self {
        let is_roomy = arch.backend() == Backend::Cuda && !arch.is_like_amd();
        Self { block_size: if is_roomy { 512 } else { least_tile(arch) / ITEMS_PER_THREAD } }
    }

    fn check(&self, arch: &Arch, _: Sizes) -> Result<(), ConfigError> {
        let least = least_tile(arch) / ITEMS_PER_THREAD;
        within("block_size", self.block_size.into(), least.into(), 1024)?;
        power_of_two("block_size", self.block_size)?;
        fits_lds("block_size", self.lds_bytes(), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 0..=0)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        [256, 512, 1024].map(|block_size| Self { block_size }).into()
    }
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::None {
        return Ok(Vec::new());
    }
    target.for_each(Sizes::NONE, |config: SelectConfig| {
        Instance::of_shape(config.shape(), &[]).with_lds(config.lds_bytes())
    })
}
