//! The kernels that merge two arrays.

use crate::algorithms::shared::{ElementwiseConfig, MAX_MOVED_KEY_BYTES, tile_bytes};
use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, block_size, fits_lds, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::tile_knobs;
use crate::shape::{Shape, Tiled};

pub(super) const DESCRIPTION: Description =
    Description { folder: "search/merge", configs: &[AnyConfig::of::<MergeConfig>()], instances };

tile_knobs! {
    /// The shape of a merge of two arrays. An odd number of items avoids LDS bank conflicts.
    pub struct MergeConfig in "merge" {}
}

impl MergeConfig {
    fn lds_bytes(&self, sizes: Sizes) -> usize {
        tile_bytes(sizes, self.block_size, self.items_per_thread, 1) + 8 * self.block_size as usize
    }
}

/// The most items, odd and at most 31, that fit in `thread_bytes`.
fn odd_items(thread_bytes: usize, sizes: Sizes) -> u32 {
    ((thread_bytes / sizes.key.max(1)).clamp(1, 31) as u32 - 1) | 1
}

impl Config for MergeConfig {
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        Self {
            block_size: if arch.backend() == Backend::Host { 128 } else { 256 },
            items_per_thread: odd_items(if arch.is_like_amd() { 60 } else { 92 }, sizes).min(23),
        }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        // A thread keeps a bit for each item, which says where its value comes from.
        within("items_per_thread", self.items_per_thread.into(), 1, 31)?;
        fits_lds("items_per_thread", self.lds_bytes(sizes), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 1..=MAX_MOVED_KEY_BYTES, 0..=0)
    }

    fn ideas(_: &Arch, sizes: Sizes) -> Vec<Self> {
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[128, 256, 512], &[28, 60, 116].map(|bytes| odd_items(bytes, sizes)), make)
    }
}

/// Finds where each tile of the output starts in both inputs.
pub const SPLIT_TWO: Shape = Shape::new("SplitTwo", &[]);

/// Merges one tile.
pub const MERGE_TWO: Tiled<MergeConfig> = Tiled::new("MergeTwo");

/// Takes its place for keys that are too large for a tile, and moves them one by one.
pub const INTERLEAVE: Tiled<ElementwiseConfig> = Tiled::new("Interleave");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, name, item, .. } = functor;
    let mut instances = match role {
        Role::None => return target.elementwise(&[INTERLEAVE], &[]),
        Role::Comparator => vec![Instance::new(SPLIT_TWO, &[&item.name, name])],
        _ => return Ok(Vec::new()),
    };
    if item.bytes <= MAX_MOVED_KEY_BYTES {
        let sizes = Sizes::of_key(item.bytes);
        instances.extend(target.for_each(sizes, |config| {
            Instance::of_shape(MERGE_TWO.shape(&config), &[&item.name, name])
                .with_lds(config.lds_bytes(sizes))
        })?);
    }
    Ok(instances)
}
