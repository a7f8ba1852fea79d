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

/// The length from which counting pays for its many launches.
pub fn counting_from(arch: &Arch, sizes: Sizes) -> usize {
    match sizes.key {
        // So that plain tests take both ways.
        _ if arch.backend() == Backend::Host => 1 << 16,
        ..=MAX_EXACT_KEY_BYTES => 1 << 19,
        _ => 1 << 23,
    }
}

/// Short scattered writes are a pass's cost, so its tiles are as large as registers allow.
pub fn count_pass(arch: &Arch, sizes: Sizes) -> Shape {
    let items =
        match (arch.is_like_amd() || arch.backend() == Backend::Host, sizes.key.max(sizes.value)) {
            (true, 8) => 12,
            (true, _) => 24,
            (false, 8) => 24,
            (false, _) => 32,
        };
    Shape::new("CountPass", &[256, items, sizes.value as u32])
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let key = &functor.item;
    if functor.name != "hipprim::IntegerOrder" || key.bytes > MAX_COUNTED_KEY_BYTES {
        return Ok(functor
            .if_none(&[CHOOSE_PASSES])
            .into_iter()
            .map(|own| own.with_lds(256))
            .collect());
    }
    const CELLS_AND_DIGITS: usize = 4096 + 2048 + 256;
    let mut instances = Vec::from(
        [MAP_BUCKETS, COUNT_DIGITS, FIND_BUCKETS]
            .map(|shape| Instance::new(shape, &[&key.name]).with_lds(CELLS_AND_DIGITS)),
    );
    for (value_bytes, value) in MOVED_VALUE_BYTES.into_iter().zip(VALUES) {
        let shape = count_pass(target.arch, Sizes { key: key.bytes, value: value_bytes });
        let (counters, items) =
            (64 * shape.threads() as usize, shape.tile() * key.bytes.max(value_bytes));
        instances.push(
            Instance::of_shape(shape, &[&key.name, &value])
                .with_lds(counters.max(items) + CELLS_AND_DIGITS),
        );
    }
    Ok(instances)
}
