//! Selection's one kernel, for every type.

use crate::arch::{Arch, Backend};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description { name: "select", format: None, instances };

/// Large tiles keep the look-back's waits few, but their positions take two bytes of LDS each.
pub fn compact(arch: &Arch) -> Shape {
    let tile = match arch.backend() {
        _ if arch.is_like_amd() => [256, 32],
        Backend::Host => [128, 32],
        _ => [512, 32],
    };
    Shape::new("Compact", &tile)
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let shape = compact(target.arch);
    let lds_bytes = shape.tile() * 9 / 4 + shape.threads() as usize * 3;
    Ok(Vec::from_iter(
        (functor.role == Role::None).then(|| Instance::of_shape(shape, &[]).with_lds(lds_bytes)),
    ))
}
