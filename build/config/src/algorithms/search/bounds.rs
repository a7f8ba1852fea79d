//! The kernels that find bounds in sorted keys.

use crate::algorithms::shared::MAX_MOVED_KEY_BYTES;
use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, fits_lds, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Reach, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::{knobs, tile_knobs};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    folder: "search/bounds",
    configs: &[AnyConfig::of::<SearchConfig>(), AnyConfig::of::<SamplesThreshold>()],
    instances,
};

tile_knobs! {
    /// The shape of a search. Its items are the needles, and its bands go by their number.
    pub struct SearchConfig in "search" {}
}

impl SearchConfig {
    /// The kernel with this config.
    pub fn shape(&self, sizes: Sizes) -> Shape {
        Shape::new(
            "FindBounds",
            &[self.block_size, self.items_per_thread, self.held_keys(sizes) as u32],
        )
    }

    /// A block holds twice as many keys in LDS as it has needles, so that sorted needles which are no
    /// sparser than the keys are found there alone.
    fn held_keys(&self, sizes: Sizes) -> usize {
        if sizes.key <= MAX_MOVED_KEY_BYTES { 2 * self.tile() } else { 0 }
    }

    fn lds_bytes(&self, sizes: Sizes) -> usize {
        let held = self.held_keys(sizes);
        (held + held / 32) * sizes.key + 192
    }
}

impl Config for SearchConfig {
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        Self {
            block_size: if arch.backend() == Backend::Host { 128 } else { 256 },
            items_per_thread: (32 / sizes.key.next_power_of_two()).clamp(1, 4) as u32,
        }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        // One wave finds the lower end of the block's range of keys, and another the upper end.
        within("block_size", self.block_size.into(), (2 * arch.wave_size()).into(), 512)?;
        let most_items = if sizes.key <= MAX_MOVED_KEY_BYTES { 16 } else { 1 };
        within("items_per_thread", self.items_per_thread.into(), 1, most_items)?;
        power_of_two("block_size", self.block_size)?;
        power_of_two("items_per_thread", self.items_per_thread)?;
        fits_lds("items_per_thread", self.lds_bytes(sizes), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 1..=usize::MAX, 0..=0)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[128, 256, 512], &[2, 4, 8], make)
    }
}

knobs! {
    /// When a search first copies every 16th key aside, so that its later steps touch fewer cache lines.
    pub struct SamplesThreshold in "search_samples" {
        /// It does so if it has at least this many keys, and as many needles.
        samples_from: u64,
    }
}

impl Config for SamplesThreshold {
    const REACH: Reach = Reach::Threshold;

    /// Below this, another launch costs more than it saves.
    fn formula(_: &impl Defaults, _: &Arch, _: Sizes) -> Self {
        Self { samples_from: 1 << 14 }
    }

    fn check(&self, _: &Arch, _: Sizes) -> Result<(), ConfigError> {
        Ok(())
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 1..=usize::MAX, 0..=0)
    }
}

/// Copies those samples. It takes no functor.
pub const TAKE_SAMPLES: Shape = Shape::new("TakeSamples", &[]);

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role: Role::Comparator, name, item, .. } = functor else {
        return Ok(functor.if_none(&[TAKE_SAMPLES]));
    };
    let sizes = Sizes::of_key(item.bytes);
    target.for_each(sizes, |config: SearchConfig| {
        let shape = config.shape(sizes);
        let [threads, items, held, ..] = shape.numbers;
        Instance::new(shape, &[&item.name, name, &threads, &items, &held])
            .with_lds(config.lds_bytes(sizes))
    })
}
