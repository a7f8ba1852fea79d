//! The merge sort's kernels.

mod candidates;
pub mod config;

use std::fmt::Display;

use self::config::MergeSortConfig;
use crate::arch::Arch;
use crate::check::power_of_two_factor;
use crate::config::{Config, Format, Sizes};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: MergeSortConfig::ALGORITHM,
    format: Some(Format::of::<MergeSortConfig>()),
    instances,
};

/// Values of these sizes travel with their keys. Others are gathered once, by a sorted index.
pub const MOVED_VALUE_BYTES: [usize; 3] = [0, 4, 8];

/// Larger keys stay where they are while their `u64` indices are sorted.
pub const MAX_MOVED_KEY_BYTES: usize = 64;

/// Marks out the tiles of a merge-path pass.
pub const FIND_SPLITS: Shape = Shape::new("FindSplits", &[]);

/// Follows each pass with a user's comparator. It takes no functor.
pub const UNDO_PASS: Shape = Shape::new("UndoPass", &[]);

/// The first step.
pub fn sort_tiles(config: &MergeSortConfig, sizes: Sizes) -> Shape {
    Shape::new(
        "SortTiles",
        &[sizes.value as u32, config.sort_block_size, config.sort_items_per_thread],
    )
}

/// A pass over a short input.
pub fn odd_even(sizes: Sizes) -> Shape {
    Shape::new("MergeOddEven", &[sizes.value as u32])
}

/// A pass over a long one.
pub fn merge_path(config: &MergeSortConfig, sizes: Sizes) -> Shape {
    let (threads, items) = (config.merge_block_size, config.merge_items_per_thread);
    Shape::new(
        "MergePath",
        &[sizes.value as u32, threads, items, config.runs_per_pass, config.stages],
    )
}

/// The C++ types for `MOVED_VALUE_BYTES`.
pub(super) const VALUES: [&str; 3] = ["hipprim::Nothing", "u32", "u64"];

/// The type and size of a comparator's keys as they are moved, and the order of those.
pub(super) fn moved_keys(Functor { name, item, .. }: &Functor) -> (&str, usize, String) {
    if item.bytes > MAX_MOVED_KEY_BYTES {
        ("u64", 8, format!("hipprim::IndirectOrder<{}, {name}>", item.name))
    } else {
        (&item.name, item.bytes, name.clone())
    }
}

pub(super) fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::Comparator {
        return Ok(functor.if_none(&[UNDO_PASS]));
    }
    let (key, key_bytes, less) = moved_keys(functor);
    let mut instances = vec![Instance::new(FIND_SPLITS, &[&key, &less])];
    for (value_bytes, value) in MOVED_VALUE_BYTES.into_iter().zip(VALUES) {
        let sizes = Sizes { key: key_bytes, value: value_bytes };
        let instance = |shape: Shape| {
            let mut arguments: Vec<&dyn Display> = vec![&key, &value, &less];
            let numbers = shape.numbers[1..].iter().filter(|&&number| number > 0);
            arguments.extend(numbers.map(|number| number as &dyn Display));
            Instance::new(shape, &arguments)
        };
        instances.push(instance(odd_even(sizes)));
        for config in target.configs(sizes)? {
            instances.extend([
                instance(sort_tiles(&config, sizes)).with_lds(sort_lds(&config, sizes)),
                instance(merge_path(&config, sizes)).with_lds(merge_lds(
                    &config,
                    target.arch,
                    sizes,
                )),
            ]);
        }
    }
    Ok(instances)
}

fn sort_lds(config: &MergeSortConfig, sizes: Sizes) -> usize {
    tile_bytes(sizes, config.sort_block_size, config.sort_items_per_thread, 1) + arrival_bytes(1)
}

/// The bytes of LDS that a block of merge-path takes.
pub fn merge_lds(config: &MergeSortConfig, arch: &Arch, sizes: Sizes) -> usize {
    let (runs, stages) = (config.runs_per_pass, config.stages as usize);
    // With no bulk copies, the next tile waits in registers.
    let tiles = if arch.is_like_amd() { 1 } else { stages };
    tiles * tile_bytes(sizes, config.merge_block_size, config.merge_items_per_thread, runs)
        + stages * arrival_bytes(runs)
}

/// A `SharedTile`, with its padding.
pub(super) fn tile_bytes(sizes: Sizes, threads: u32, items: u32, pieces: u32) -> usize {
    let (threads, items, pieces) = (threads as usize, items as usize, pieces as usize);
    let granule = 16 / power_of_two_factor(sizes.key | sizes.value, 16);
    let capacity = (threads + 1) * items + 2 * pieces * granule;
    let seams_and_padding = threads / 4 + 40 + 2 * power_of_two_factor(sizes.key, 64);
    capacity * (sizes.key + sizes.value) + seams_and_padding
}

/// An `Arrival`.
pub(super) fn arrival_bytes(pieces: u32) -> usize {
    20 * pieces as usize + 24
}
