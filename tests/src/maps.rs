//! Maps over columns. Each name in an `into` costs seconds to build, so there are few.

#[hipprim::functors]
pub mod gpu {
    pub struct Revenue {
        pub from: u32,
        pub to: u32,
    }

    impl Revenue {
        #[map(into(Sum, Arg, Select))]
        pub fn of(self, day: u32, discount: f64, price: f64) -> f64 {
            if day >= self.from && day < self.to { discount * price } else { 0.0 }
        }

        #[predicate]
        pub fn is_large(self, day: u32, price: f64) -> bool {
            day < self.to && price > 0.5
        }
    }

    /// Padding would make it divide by zero.
    #[map(into(Sum))]
    pub fn share(divisor: u8, place: u32, amounts: &[u32]) -> u32 {
        amounts[place as usize] / divisor as u32
    }

    #[map(into(Max))]
    pub fn extremes(is_valid: bool, value: i16, position: u64) -> [i32; 3] {
        let (least, greatest) =
            if is_valid { (value as i32, value as i32) } else { (99_999, -99_999) };
        [-least, greatest, (position as i32).checked_mul(1 << 20).unwrap_or(-1)]
    }

    #[map]
    pub fn twelve(
        a: u8,
        b: u16,
        c: u32,
        d: u64,
        e: i8,
        f: i16,
        g: i32,
        h: i64,
        i: f32,
        j: f64,
        k: [u8; 3],
        l: &[u8],
    ) -> u64 {
        let unsigned = a as u64 ^ (b as u64) << 8 ^ (c as u64) << 24 ^ d;
        let signed = e as i64 ^ (f as i64) << 7 ^ (g as i64) << 21 ^ h;
        unsigned
            ^ signed as u64
            ^ i.to_bits() as u64
            ^ j.to_bits()
            ^ l[k[2] as usize % l.len()] as u64
    }
}
