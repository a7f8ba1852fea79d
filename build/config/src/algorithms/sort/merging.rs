//! The merge sort's kernels.

use std::fmt::Display;

use super::merge_sort_config::MergeSortConfig;
use crate::algorithms::shared::{MAX_MOVED_KEY_BYTES, MOVED_VALUES};
use crate::config::Sizes;
use crate::description::{Description, Functor, Instance, Origin, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    folder: "sort/merging",
    configs: &[AnyConfig::of::<MergeSortConfig>()],
    instances,
};

/// Finds where each tile of a merge-path pass starts in each sorted run.
pub const FIND_SPLITS: Shape = Shape::new("FindSplits", &[]);

/// Follows each pass with a user's comparator. It takes no functor.
pub const UNDO_PASS: Shape = Shape::new("UndoPass", &[]);

/// The first step, which sorts each tile.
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

/// A pass over a long input.
pub fn merge_path(config: &MergeSortConfig, sizes: Sizes) -> Shape {
    let (threads, items) = (config.merge_block_size, config.merge_items_per_thread);
    Shape::new(
        "MergePath",
        &[sizes.value as u32, threads, items, config.runs_per_pass, config.stages],
    )
}

/// The type and size of a comparator's keys as they are moved, and the order of those.
pub(super) fn moved_keys(Functor { name, item, .. }: &Functor) -> (&str, usize, String) {
    if item.bytes > MAX_MOVED_KEY_BYTES {
        ("u64", 8, format!("hipprim::IndirectOrder<{}, {name}>", item.name))
    } else {
        (&item.name, item.bytes, name.clone())
    }
}

/// The sizes and C++ types of the values that a comparator's sorts are built for.
pub(super) fn moved_values(functor: &Functor) -> &'static [(usize, &'static str)] {
    &MOVED_VALUES[usize::from(functor.origin == Origin::Strings)..]
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::Comparator {
        return Ok(functor.if_none(&[UNDO_PASS]));
    }
    let (key, key_bytes, less) = moved_keys(functor);
    let mut instances = vec![Instance::new(FIND_SPLITS, &[&key, &less])];
    for &(value_bytes, value) in moved_values(functor) {
        let sizes = Sizes { key: key_bytes, value: value_bytes };
        let instance = |shape: Shape| {
            let mut arguments: Vec<&dyn Display> = vec![&key, &value, &less];
            let numbers = shape.numbers[1..].iter().filter(|&&number| number > 0);
            arguments.extend(numbers.map(|number| number as &dyn Display));
            Instance::new(shape, &arguments)
        };
        instances.push(instance(odd_even(sizes)));
        for config in target.configs::<MergeSortConfig>(sizes)? {
            instances.extend([
                instance(sort_tiles(&config, sizes)).with_lds(config.sort_lds(sizes)),
                instance(merge_path(&config, sizes)).with_lds(config.merge_lds(target.arch, sizes)),
            ]);
        }
    }
    Ok(instances)
}
