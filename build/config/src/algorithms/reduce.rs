//! The reductions' kernel.

use crate::arch::{Arch, Backend};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description { name: "reduce", format: None, instances };

/// One wave's outputs must fit in LDS.
pub const MAX_OUTPUT_BYTES: usize = 512;

/// A tile of outputs lies in LDS: 16 KiB on AMD and twice that elsewhere, if the outputs allow.
pub fn reduce_segments(arch: &Arch, output_bytes: usize) -> Shape {
    let tile_bytes = if arch.is_like_amd() { 16 << 10 } else { 32 << 10 };
    let tile = tile_bytes / output_bytes.next_power_of_two().max(4);
    let threads = tile.clamp(64, if arch.backend() == Backend::Host { 128 } else { 256 });
    Shape::new("ReduceSegments", &[threads as u32, (tile / threads).clamp(1, 32) as u32])
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, name, item, operand, .. } = functor;
    if *role != Role::Operator || operand.bytes > MAX_OUTPUT_BYTES {
        return Ok(Vec::new());
    }
    let shape = reduce_segments(target.arch, functor.held_bytes());
    let lds_bytes = (shape.tile() + 20) * functor.own_fold_bytes.unwrap_or(operand.bytes) + 128;
    Ok(vec![Instance::of_shape(shape, &[&item.name, &operand.name, name]).with_lds(lds_bytes)])
}
