//! The kernel of the reductions, and of `argmin` and `argmax`.

use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Origin, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::tile_knobs;
use crate::shape::{Shape, Tiled};

pub(super) const DESCRIPTION: Description =
    Description { folder: "fold/reduce", configs: &[AnyConfig::of::<ReduceConfig>()], instances };

/// One wave's outputs must fit in LDS.
pub const MAX_OUTPUT_BYTES: usize = 512;

tile_knobs! {
    /// The shape of a reduction. Its `value_bytes` is the size of an output, or of a key for `argmin` and
    /// `argmax`. With rows, its bands go by the length of a row.
    pub struct ReduceConfig in "reduce" {}
}

/// A thread has 64 bytes, and a block about 16 KiB.
pub(super) fn plain_tile(arch: &Arch, value_bytes: usize) -> [u32; 2] {
    let bytes = value_bytes.next_power_of_two().max(4) as u32;
    let most_threads = if arch.backend() == Backend::Host { 128 } else { 256 };
    [((16 << 10) / bytes).clamp(64, most_threads), (64 / bytes).max(1)]
}

/// The limits of the kernels that share a tile out in powers of two.
pub(super) fn check_tile(block_size: u32, items_per_thread: u32) -> Result<(), ConfigError> {
    within("block_size", block_size.into(), 64, 512)?;
    power_of_two("block_size", block_size)?;
    // A thread keeps a bit for each item in one word.
    within("items_per_thread", items_per_thread.into(), 1, 32)?;
    power_of_two("items_per_thread", items_per_thread)
}

/// The LDS for a fold of each wave, with its flag and its padding.
pub(crate) fn wave_folds(block_size: u32, fold_bytes: usize) -> usize {
    (block_size as usize / 32 + 2) * 2 * fold_bytes.max(4)
}

impl Config for ReduceConfig {
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let [block_size, items] = plain_tile(arch, sizes.value);
        Self { block_size, items_per_thread: if sizes.value <= 2 { 32 } else { items } }
    }

    fn check(&self, _: &Arch, _: Sizes) -> Result<(), ConfigError> {
        check_tile(self.block_size, self.items_per_thread)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 1..=MAX_OUTPUT_BYTES)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[128, 256, 512], &[8, 16, 32], make)
    }
}

/// An operator's reduces segments. That of an order of unsigned integers finds each one's first key.
pub const REDUCE_SEGMENTS: Tiled<ReduceConfig> = Tiled::new("ReduceSegments");

/// An operator that reads a map also has this kernel, for results that had to be stored and sorted.
pub fn reduce_stored(config: &ReduceConfig) -> Shape {
    Shape::new("ReduceSegments", &[config.block_size, config.items_per_thread, 1])
}

/// The size of a key's rank with its position.
pub fn ranked_bytes(key_bytes: usize) -> usize {
    2 * key_bytes.max(8)
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, name, item, operand, .. } = functor;
    let is_arg = functor.orders_bits() || *role == Role::Arg;
    if !is_arg && (*role != Role::Operator || operand.bytes > MAX_OUTPUT_BYTES) {
        return Ok(Vec::new());
    }
    let fold_bytes = if is_arg { ranked_bytes(item.bytes) } else { functor.held_bytes() };
    let mut instances = Vec::new();
    for config in target.configs::<ReduceConfig>(Sizes::of_value(functor.held_bytes()))? {
        // Each thread may list a segment.
        let lds = 16 * config.block_size as usize + wave_folds(config.block_size, fold_bytes) + 64;
        let instance = |shape, input: &str| {
            let reducer = if is_arg {
                format!("hipprim::FirstInOrder<{input}>")
            } else {
                format!("hipprim::ByOperator<{input}, {}, {name}>", operand.name)
            };
            Instance::of_shape(shape, &[&reducer]).with_lds(lds)
        };
        instances.push(instance(REDUCE_SEGMENTS.shape(&config), &item.name));
        if !is_arg && functor.origin == Origin::Mapped {
            instances.push(instance(reduce_stored(&config), &format!("{}::Item", item.name)));
        }
    }
    Ok(instances)
}
