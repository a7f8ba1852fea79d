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

    pub struct Forecast {
        pub from: u32,
        pub to: u32,
    }

    impl Forecast {
        #[map(into(Sum))]
        pub fn revenue(self, day: u32, discount: f64, quantity: f64, price: f64) -> f64 {
            let counts = self.from <= day
                && day < self.to
                && 5.0 <= discount
                && discount <= 7.0
                && quantity < 24.0;
            if counts { price * discount } else { 0.0 }
        }
    }

    pub struct ShippedBy(pub u32);
    impl ShippedBy {
        #[map]
        pub fn group(self, day: u32, return_flag: u8, status: u8) -> i8 {
            if day <= self.0 { (2 * return_flag + status) as i8 } else { -1 }
        }
    }

    #[map(into(Sum))]
    pub fn totals(quantity: f64, price: f64, discount: f64, tax: f64) -> [f64; 6] {
        let discounted = price * (100.0 - discount);
        [quantity, price, discounted, discounted * (100.0 + tax), discount, 1.0]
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
