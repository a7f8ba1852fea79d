//! The benchmarks' functors that are written in Rust. `ByBoth` is the twin of the C++ comparator.

use crate::inputs::{FromBits, TwoFields};

#[hipprim::functors]
pub mod gpu {
    pub struct TwoFields {
        pub major: u64,
        pub minor: u64,
    }

    pub struct ByBoth;
    impl ByBoth {
        #[comparator]
        pub fn before(self, a: TwoFields, b: TwoFields) -> bool {
            if a.major != b.major { a.major < b.major } else { a.minor > b.minor }
        }
    }

    pub struct Scale(pub f32);
    impl Scale {
        #[map]
        pub fn one(self, x: f32) -> f32 {
            self.0 * x
        }

        #[map]
        pub fn and_add(self, x: f32, y: f32) -> f32 {
            self.0 * x + y
        }
    }

    pub struct Scramble;
    impl Scramble {
        #[map]
        pub fn of(self, index: u32) -> u32 {
            index.wrapping_mul(0x9e37_79b9)
        }
    }

    pub struct IsOdd;
    impl IsOdd {
        #[predicate]
        pub fn keeps(self, item: u32) -> bool {
            item % 2 == 1
        }
    }
}

impl FromBits for gpu::TwoFields {
    fn from_bits(bits: u64) -> Self {
        bytemuck::cast(TwoFields::from_bits(bits))
    }
}
