//! The Rust twins of `functors.h`.

use bytemuck::{Pod, Zeroable};
use hipprim::{Functor, f16};

macro_rules! twins {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name { $(pub $field: $type),* }
    )*};
}

macro_rules! functors {
    ($($name:ident $fields:tt)*) => {$(
        twins!($name $fields);
        // SAFETY: they only compute, but for `SumUnlessPoison`, which crashes the test on purpose.
        unsafe impl Functor for $name {}
    )*};
}

twins! {
    Point { x: i32, y: i32, tag: u32 }
    Stamp { time: u64, tag: u8, rest: [u8; 7] }
    Slab { words: [u32; 128] }
    Affine { scale: u32, shift: u32, steps: u32 }
    Walk { stages: u32, first: u32, then: u32 }
    WalkEnds { stepped: [u32; 3], advanced: [u32; 3] }
}

functors! {
    Moody { seed: u32 }
    NearPivot { pivot: i32 }
    ByLastWord { less: Moody }
    Within { rise: f32 }
    SameCell {}
    SumUnlessPoison {}
    Compose {}
    WideSum {}
    KeepLater {}
    ByTime {}
    AddTimes {}
    SameHalfBits {}
    SameTens {}
    Square {}
    Lookup {}
}

hipprim::include_functors!();

/// Plain `<` on `u32`, with the tiny tiles of `tuning.toml`.
pub const LESS: Moody = Moody { seed: 0 };

pub fn compose(first: Affine, then: Affine) -> Affine {
    Affine {
        scale: first.scale.wrapping_mul(then.scale),
        shift: first.shift.wrapping_mul(then.scale).wrapping_add(then.shift),
        steps: first.steps.wrapping_add(then.steps),
    }
}

/// Odd scales never multiply to zero, so every map shows in the result, and so does their order.
pub fn affine_maps(len: usize) -> Vec<Affine> {
    crate::data::noise::<Affine>(len, 5)
        .into_iter()
        .map(|map| Affine { scale: map.scale | 1, ..map })
        .collect()
}
