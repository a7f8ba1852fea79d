//! The kernels that count built-in keys into buckets. They see only bits, so the integers' serve all.

use super::merge_sort::{MOVED_VALUE_BYTES, VALUES};
use crate::arch::{Arch, Backend};
use crate::config::Sizes;
use crate::description::{Description, Functor, Instance, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description { name: "sort", format: None, instances };

/// Wider keys are always merged.
pub const MAX_COUNTED_KEY_BYTES: usize = 8;

/// Keys of up to this size have a bucket each, so counting alone sorts them.
pub const MAX_EXACT_KEY_BYTES: usize = 2;

/// Fits the buckets to a sample.
pub const MAP_BUCKETS: Shape = Shape::new("MapBuckets", &[]);

/// Counts both digits of the buckets.
pub const COUNT_DIGITS: Shape = Shape::new("CountDigits", &[]);

/// Decides from those counts. It takes no functor.
pub const CHOOSE_PASSES: Shape = Shape::new("ChoosePasses", &[]);

/// Finds the buckets' offsets.
pub const FIND_BUCKETS: Shape = Shape::new("FindBuckets", &[]);

/// Sorts one-byte keys that have no values. It takes no functor.
pub const WRITE_COUNTED: Shape = Shape::new("WriteCounted", &[]);

/// The length from which counting pays for its many launches.
pub fn counting_from(arch: &Arch, sizes: Sizes) -> usize {
    match sizes.key {
        // So that plain tests take both ways.
        _ if arch.backend() == Backend::Host => 1 << 16,
        ..=MAX_EXACT_KEY_BYTES => 1 << 19,
        4 if sizes.value == 0 && arch.is_like_amd() => 1 << 24,
        4 if sizes.value == 0 => 1 << 25,
        8 if sizes.value == 0 => 1 << 23,
        _ => 1 << 22,
    }
}

fn has_large_tiles(arch: &Arch) -> bool {
    arch.backend() == Backend::Cuda && arch.lds_bytes() > 128 << 10
}

/// Short scattered writes are a pass's cost, so its tiles are as large as registers allow.
pub fn count_pass(arch: &Arch, sizes: Sizes) -> Shape {
    let (threads, items) = match (has_large_tiles(arch), sizes.key.max(sizes.value), sizes.value) {
        (false, 8, _) => (256, 12),
        (false, ..) => (256, 24),
        (true, _, 0) => (256, 32),
        (true, 8, _) => (512, 24),
        (true, ..) => (256, 40),
    };
    Shape::new("CountPass", &[threads, items, sizes.value as u32])
}

/// Its tile holds a bucket of 2^28 keys.
pub fn spread_tiles(arch: &Arch, sizes: Sizes) -> Shape {
    let (threads, items) = if has_large_tiles(arch) { (256, 19) } else { (512, 9) };
    Shape::new("SpreadTiles", &[threads, items, sizes.value as u32])
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let key = &functor.item;
    if functor.name != "hipprim::IntegerOrder" || key.bytes > MAX_COUNTED_KEY_BYTES {
        let plain = functor.if_none(&[CHOOSE_PASSES, WRITE_COUNTED]);
        return Ok(plain.into_iter().map(|own| own.with_lds(256)).collect());
    }
    const CELLS_AND_DIGITS: usize = 4096 + 2048 + 256;
    const FOLDS: usize = 512;
    let mut instances = Vec::from(
        [MAP_BUCKETS, COUNT_DIGITS, FIND_BUCKETS]
            .map(|shape| Instance::new(shape, &[&key.name]).with_lds(CELLS_AND_DIGITS)),
    );
    for (value_bytes, value) in MOVED_VALUE_BYTES.into_iter().zip(VALUES) {
        let sizes = Sizes { key: key.bytes, value: value_bytes };
        let tile_bytes = |shape: Shape| shape.tile() * sizes.key.max(sizes.value);
        let instance = |shape| Instance::of_shape(shape, &[&key.name, &value]);
        let (pass, spread) = (count_pass(target.arch, sizes), spread_tiles(target.arch, sizes));
        let counters = 64 * pass.threads() as usize;
        if sizes.key + sizes.value > 1 {
            instances
                .push(instance(pass).with_lds(tile_bytes(pass).max(counters) + CELLS_AND_DIGITS));
        }
        if sizes.key > MAX_EXACT_KEY_BYTES {
            instances.push(instance(spread).with_lds(tile_bytes(spread) + FOLDS));
        }
    }
    Ok(instances)
}
