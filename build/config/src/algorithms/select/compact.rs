//! The kernel that selects. One serves the flags and keys of every type, and each predicate has its own.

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

const LEAST_THREADS: u32 = 128;

/// No table gives a shorter tile.
pub const LEAST_TILE: usize = (LEAST_THREADS * ITEMS_PER_THREAD) as usize;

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
        let block_size = match arch.backend() {
            Backend::Host => LEAST_THREADS,
            Backend::Cuda if !arch.is_like_amd() => 512,
            _ => 256,
        };
        Self { block_size }
    }

    fn check(&self, arch: &Arch, _: Sizes) -> Result<(), ConfigError> {
        within("block_size", self.block_size.into(), LEAST_THREADS.into(), 1024)?;
        power_of_two("block_size", self.block_size)?;
        fits_lds("block_size", self.lds_bytes(), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 0..=0)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        [128, 256, 512, 1024].map(|block_size| Self { block_size }).into()
    }
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let marks = match functor.role {
        Role::None => "hipprim::GivenMarks".to_owned(),
        Role::Predicate => format!("hipprim::PredicateMarks<{}>", functor.item.name),
        Role::Selection => format!("hipprim::MarksOfMapped<{}>", functor.item.name),
        _ => return Ok(Vec::new()),
    };
    target.for_each(Sizes::NONE, |config: SelectConfig| {
        Instance::of_shape(config.shape(), &[&marks]).with_lds(config.lds_bytes())
    })
}
