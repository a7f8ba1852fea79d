//! The kernel that stores the results of a map or a predicate.

use crate::arch::Arch;
use crate::check::{ConfigError, block_size, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::tile_knobs;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    folder: "map/transform",
    configs: &[AnyConfig::of::<TransformConfig>()],
    instances,
};

tile_knobs! {
    /// The shape of a map. Its `key_bytes` is the size of the narrowest array that the map reads or
    /// writes, and its `value_bytes` that of the widest.
    pub struct TransformConfig in "transform" {}
}

impl Config for TransformConfig {
    /// A thread has 64 bytes of the widest array.
    fn formula(_: &impl Defaults, _: &Arch, sizes: Sizes) -> Self {
        let items = (64 / sizes.value.next_power_of_two()).clamp(1, 16);
        Self { block_size: 256, items_per_thread: items as u32 }
    }

    fn check(&self, arch: &Arch, _: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        within("items_per_thread", self.items_per_thread.into(), 1, 64)?;
        power_of_two("items_per_thread", self.items_per_thread)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 1..=sizes.value.max(1), 1..=usize::MAX)
    }

    fn ideas(_: &Arch, sizes: Sizes) -> Vec<Self> {
        let items = [16, 32, 64, 128].map(|bytes| bytes / sizes.value.next_power_of_two() as u32);
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[128, 256, 512], &items, make)
    }
}

/// The sizes that the config goes by, for arrays with items of `item_bytes`.
pub fn sizes(item_bytes: impl Iterator<Item = usize> + Clone) -> Sizes {
    Sizes { key: item_bytes.clone().min().unwrap_or(1), value: item_bytes.max().unwrap_or(1) }
}

/// A thread takes enough neighbouring items at once to make a 16-byte word of the narrowest array.
pub fn transform(config: &TransformConfig, sizes: Sizes) -> Shape {
    let neighbours = (16 / sizes.key.next_power_of_two() as u32).clamp(1, config.items_per_thread);
    Shape::new("Transform", &[config.block_size, config.items_per_thread, neighbours])
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role: Role::Map | Role::Predicate, item, column_bytes, .. } = functor else {
        return Ok(Vec::new());
    };
    let sizes = sizes(column_bytes.iter().copied().chain([item.bytes]));
    target.for_each(sizes, |config| {
        let shape = transform(&config, sizes);
        let [threads, items, neighbours, ..] = shape.numbers;
        Instance::new(shape, &[&item.name, &threads, &items, &neighbours])
    })
}
