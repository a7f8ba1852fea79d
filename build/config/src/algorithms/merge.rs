//! The kernels that merge two arrays.

use super::merge_sort::{MAX_MOVED_KEY_BYTES, tile_bytes};
use crate::arch::{Arch, Backend};
use crate::config::Sizes;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description { name: "merge", format: None, instances };

/// Marks out the tiles.
pub const SPLIT_TWO: Shape = Shape::new("SplitTwo", &[]);

/// Moves items one by one, where there is no [`merge_two`]. It takes no functor.
pub const INTERLEAVE: Shape = Shape::new("Interleave", &[]);

/// None for keys too large for a tile. Rows are odd, which spreads them over the banks.
pub fn merge_two(arch: &Arch, key_bytes: usize) -> Option<Shape> {
    let threads = if arch.backend() == Backend::Host { 128 } else { 256 };
    let row_bytes = if arch.is_like_amd() { 60 } else { 92 };
    let items = ((row_bytes / key_bytes).clamp(1, 23) - 1) | 1;
    (key_bytes <= MAX_MOVED_KEY_BYTES).then(|| Shape::new("MergeTwo", &[threads, items as u32]))
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role: Role::Comparator, name, item, .. } = functor else {
        return Ok(functor.if_none(&[INTERLEAVE]));
    };
    let merge = merge_two(target.arch, item.bytes).map(|shape| {
        let [threads, items, ..] = shape.numbers;
        let tile = tile_bytes(Sizes { key: item.bytes, value: 0 }, threads, items, 1);
        Instance::of_shape(shape, &[&item.name, name]).with_lds(tile + 8 * threads as usize)
    });
    Ok(merge.into_iter().chain([Instance::new(SPLIT_TWO, &[&item.name, name])]).collect())
}
