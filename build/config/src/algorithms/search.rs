//! The kernels that find bounds in sorted keys.

use super::merge_sort::MAX_MOVED_KEY_BYTES;
use crate::arch::{Arch, Backend};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description { name: "search", format: None, instances };

/// Takes no functor.
pub const TAKE_SAMPLES: Shape = Shape::new("TakeSamples", &[]);

/// A block holds twice as many keys as it has needles, so that sorted needles which are no sparser
/// than the keys are found in LDS alone.
pub fn find_bounds(arch: &Arch, key_bytes: usize) -> Shape {
    let threads = if arch.backend() == Backend::Host { 128 } else { 256 };
    let items = (32 / key_bytes.next_power_of_two()).clamp(1, 4) as u32;
    let held = if key_bytes <= MAX_MOVED_KEY_BYTES { 2 * threads * items } else { 0 };
    Shape::new("FindBounds", &[threads, items, held])
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role: Role::Comparator, name, item, .. } = functor else {
        return Ok(functor.if_none(&[TAKE_SAMPLES]));
    };
    let shape = find_bounds(target.arch, item.bytes);
    let [threads, items, held, ..] = shape.numbers;
    let lds_bytes = (held + held / 32) as usize * item.bytes + 192;
    Ok(vec![Instance::new(shape, &[&item.name, name, &threads, &items, &held]).with_lds(lds_bytes)])
}
