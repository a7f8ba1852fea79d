//! The kernels that pick out each segment's first keys.

use crate::algorithms::shared::{MAX_MOVED_KEY_BYTES, tile_bytes};
use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, fits_lds, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Origin, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::tile_knobs;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description =
    Description { folder: "sort/top_k", configs: &[AnyConfig::of::<TopKConfig>()], instances };

tile_knobs! {
    /// The shape of top-k. A thread reads `items_per_thread` keys at a time, and a segment of up to a
    /// wave's keys stays in registers. Its bands go by `k`.
    pub struct TopKConfig in "top_k" {
        /// The keys that a block can hold for each of its threads, if `k` is at most a third of them all.
        held_for_few: u32,
        /// The same for any greater `k` up to half of them all. Beyond that, more launches are needed.
        held_for_many: u32,
    }
}

/// The size of a key with its position, as `hip/hipprim/kernels/sort/top_k/entries.h` has it.
fn entry_bytes(key_bytes: usize) -> usize {
    key_bytes.next_multiple_of(4) + 4
}

impl TopKConfig {
    /// The kernel for segments that a few lanes can hold.
    pub fn short(&self) -> Shape {
        Shape::new("TopOfShort", &[self.block_size, self.items_per_thread])
    }

    /// The kernel for longer segments, if a block can hold `k` keys.
    pub fn long(&self, k: usize) -> Option<Shape> {
        let room = |held: u32| (self.block_size * held) as usize;
        if k <= room(self.held_for_few) / 3 {
            Some(self.holding(self.held_for_few))
        } else {
            (k <= room(self.held_for_many) / 2).then(|| self.holding(self.held_for_many))
        }
    }

    fn holding(&self, held: u32) -> Shape {
        Shape::new("TopOfLong", &[self.block_size, held, self.items_per_thread])
    }

    fn lds_bytes(&self, held: u32, key_bytes: usize) -> usize {
        tile_bytes(Sizes::of_key(entry_bytes(key_bytes)), self.block_size, held, 1) + 16
    }
}

impl Config for TopKConfig {
    /// A thread reads 64 bytes, and a block holds up to 40 KiB.
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let block_size = if arch.backend() == Backend::Host { 128 } else { 256 };
        let fitting = (160 / entry_bytes(sizes.key) as u32 - 1) | 1;
        Self {
            block_size,
            items_per_thread: (64 / sizes.key.next_power_of_two() as u32).clamp(1, 16),
            held_for_few: fitting.min(3),
            held_for_many: fitting,
        }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        within("block_size", self.block_size.into(), 64, 512)?;
        power_of_two("block_size", self.block_size)?;
        within("items_per_thread", self.items_per_thread.into(), 1, 32)?;
        power_of_two("items_per_thread", self.items_per_thread)?;
        within("held_for_many", self.held_for_many.into(), 1, 31)?;
        within("held_for_few", self.held_for_few.into(), 1, self.held_for_many.into())?;
        fits_lds("held_for_many", self.lds_bytes(self.held_for_many, sizes.key), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 1..=MAX_MOVED_KEY_BYTES, 0..=0)
    }

    fn ideas(_: &Arch, sizes: Sizes) -> Vec<Self> {
        let blocks: &[u32] = if sizes.key == 4 { &[256, 512] } else { &[] };
        every_pair(blocks, &[8, 16], |block_size, items_per_thread| Self {
            block_size,
            items_per_thread,
            held_for_few: 3,
            held_for_many: (4864 / block_size) | 1,
        })
    }
}

/// Finds more numbers than a block can hold. It belongs to the order of their bits.
pub const NARROW_RANKS: Shape = Shape::new("NarrowRanks", &[]);

/// Writes the start of each sorted segment. It takes no functor.
pub const TAKE_FIRST: Shape = Shape::new("TakeFirst", &[]);

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, origin, name, item, .. } = functor;
    // Floats use the kernels for their bits.
    let has_own =
        *role == Role::Comparator && (*origin != Origin::BuiltIn || functor.orders_bits());
    if !has_own || item.bytes > MAX_MOVED_KEY_BYTES {
        return Ok(functor.if_none(&[TAKE_FIRST]));
    }
    let narrow = Instance::new(NARROW_RANKS, &[&item.name]).with_lds(4096 + 384);
    let mut instances = Vec::from_iter(functor.orders_bits().then_some(narrow));
    for config in target.configs::<TopKConfig>(Sizes::of_key(item.bytes))? {
        let TopKConfig { block_size, items_per_thread, .. } = config;
        instances.push(Instance::of_shape(config.short(), &[&item.name, name]));
        instances.extend([config.held_for_few, config.held_for_many].map(|held| {
            Instance::new(
                config.holding(held),
                &[&item.name, name, &block_size, &held, &items_per_thread],
            )
            .with_lds(config.lds_bytes(held, item.bytes))
        }));
    }
    Ok(instances)
}
