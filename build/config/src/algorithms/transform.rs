//! The kernel of a map or a predicate.

use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description =
    Description { name: "transform", format: None, instances };

/// For arrays with items of these sizes. A thread takes runs of neighbours that make a 16-byte word of
/// the narrowest, as far as 64 bytes of the widest allow, and enough runs to fill those.
pub fn transform(item_bytes: impl Iterator<Item = usize> + Clone) -> Shape {
    let (narrowest, widest) =
        (item_bytes.clone().min().unwrap_or(1), item_bytes.max().unwrap_or(1));
    let items = (64 / widest.next_power_of_two()).clamp(1, 16);
    let run = (16 / narrowest.next_power_of_two()).clamp(1, items);
    Shape::new("Transform", &[256, items as u32, run as u32])
}

fn instances(functor: &Functor, _: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, name, item, second_item, operand, .. } = functor;
    let output_bytes = match role {
        Role::Map | Role::ZipMap => operand.bytes,
        Role::Predicate => 1,
        _ => return Ok(Vec::new()),
    };
    let shape = transform(
        [item.bytes, output_bytes].into_iter().chain(second_item.iter().map(|second| second.bytes)),
    );
    let second = second_item.as_ref().map_or("hipprim::Nothing", |second| &second.name);
    let [threads, items, run, ..] = shape.numbers;
    Ok(vec![Instance::new(shape, &[&item.name, &second, name, &threads, &items, &run])])
}
