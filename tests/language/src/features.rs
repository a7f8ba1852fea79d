//! A functor of each kind, which between them use all of the language but the numbers' arithmetic.

#[hipprim::functors]
pub mod gpu {
    const SIDES: usize = 1 + 2;
    const PRIMES: [u32; SIDES * 2] = [2, 3, 5, 7, 11, 13];
    const STOP: i32 = -4;

    /// Its names are words of C++'s, and of Rust's.
    #[derive(Clone, Debug, PartialEq, hipprim::SortKey)]
    pub struct Hit {
        pub class: u32,
        #[key(skip)]
        pub r#type: Pair,
        pub template: [f32; SIDES],
    }

    #[derive(Debug, PartialEq)]
    pub struct Pair(pub i16, pub i16);

    pub struct NearestTo {
        pub focus: f32,
    }

    impl NearestTo {
        const WIDTH: f32 = 2.0 * std::f32::consts::PI;

        fn blur(&self, hit: Hit) -> f32 {
            (hit.template[0] - self.focus).abs()
        }

        #[comparator]
        pub fn before(self, a: Hit, b: Hit) -> bool {
            self.blur(a) < self.blur(b)
        }

        #[equality]
        pub fn same_ring(self, a: Hit, b: Hit) -> bool {
            (self.blur(a) / Self::WIDTH) as u8 == (self.blur(b) / Self::WIDTH) as u8
        }

        #[predicate]
        pub fn is_sharp(self, hit: Hit) -> bool {
            self.blur(hit) < Self::WIDTH
        }
    }

    pub struct Compose;

    impl Compose {
        #[operator]
        pub fn of(self, first: Pair, then: Pair) -> Pair {
            Pair(first.0 * then.0, first.1 * then.0 + then.1)
        }
    }

    pub struct Scene(pub u32);

    impl Scene {
        #[map]
        pub fn hit(mut self, index: u32) -> Hit {
            self.0 ^= index * 0x9e37_79b9;
            let mut template = [0.5; SIDES];
            for side in (0..template.len()).rev() {
                template[side] += f32::from((self.0 >> (8 * side)) as u8) / 4.0;
            }
            let blank = Hit { class: 0, r#type: Pair(index as i16 | 1, b'a' as i16), template };
            Hit { class: class_of(self.0 as i32 % 20), ..blank }
        }
    }

    const fn least_factor(number: u32) -> u32 {
        match number {
            0 | 1 => return number,
            _ => {}
        }
        PRIMES[(number % 6) as usize]
    }

    #[allow(clippy::needless_late_init)]
    fn class_of(mut seed: i32) -> u32 {
        let class;
        match seed {
            STOP => return u32::BITS,
            i32::MIN..-9 => class = 1,
            -9..=-1 if seed % 2 == 0 => class = 2,
            10.. => {
                for step in 250..=u8::MAX {
                    seed += i32::from(step);
                    if seed > 1270 {
                        break;
                    }
                }
                class = seed as u32;
            }
            other => class = least_factor(other.unsigned_abs()),
        }
        class
    }

    pub struct Halve;

    impl Halve {
        #[map]
        pub fn in_place(self, number: hipprim::f16) -> hipprim::f16 {
            hipprim::f16::from_f32(number.to_f32() / 2.0)
        }

        #[map]
        pub fn mean(self, sum: f64, count: u8) -> f64 {
            sum / count as f64
        }
    }

    fn in_order(a: i16, b: i16) -> (i16, i16) {
        if b < a { (b, a) } else { (a, b) }
    }

    #[map]
    pub fn spreads(pair: Pair) -> [i16; 8] {
        let (mut low, mut high) = in_order(pair.0, pair.1);
        let mut nested = (low, (high.checked_sub(low).is_some(), high));
        nested.1.1 ^= 5;
        (low, high) = (high, low);
        [
            nested.0,
            nested.1.1 + nested.1.0 as i16,
            low.checked_add(high).unwrap_or(-1),
            low.checked_mul(high).unwrap_or(-2),
            low.checked_div(high).unwrap_or(-3),
            low.checked_rem(high).unwrap_or(-4),
            (low as u8).checked_sub(high as u8).unwrap_or(9) as i16,
            (u64::MAX / 3).checked_mul(high as u64).is_some() as i16,
        ]
    }

    /// Each case panics for some operands.
    pub struct Reckless {
        pub case: u32,
    }

    impl Reckless {
        #[map]
        pub fn of(self, a: i64, b: i64) -> i64 {
            let mut own = [a; 3];
            match self.case {
                0 => own[0] /= b,
                1 => return (a as i128 % b as i128) as i64 + a % b,
                2 => return a.rem_euclid(b) + a.div_euclid(b),
                3 => return a.wrapping_div(b) + a.wrapping_rem(b),
                4 => return (a as u8).div_ceil(b as u8) as i64,
                5 => own[b as usize] = PRIMES[a as usize] as i64,
                6 => return bits_below(b),
                7 => return a.clamp(b, 2),
                _ => return (a as f32).clamp(0.0, (b as f32).sqrt()) as i64,
            }
            own[0]
        }
    }

    fn bits_below(number: i64) -> i64 {
        let mut bits = 0;
        for _ in 0..number.ilog2() {
            bits = bits * 2 + 1;
        }
        bits
    }

    /// All of these panic on a 0, which is what a kernel would pad with.
    pub struct Shares;

    impl Shares {
        #[map]
        pub fn of(self, parts: u32) -> u32 {
            9000 / parts
        }

        #[predicate]
        pub fn is_exact(self, parts: u32) -> bool {
            self.of(parts) * parts == 9000
        }

        #[comparator]
        pub fn is_less(self, a: u32, b: u32) -> bool {
            self.of(a) < self.of(b)
        }

        #[equality]
        pub fn is_equal(self, a: u32, b: u32) -> bool {
            self.of(a) == self.of(b)
        }

        #[operator]
        pub fn least(self, a: u32, b: u32) -> u32 {
            if self.is_less(b, a) { b } else { a }
        }
    }

    /// Where rustc's reading is easy to miss.
    pub struct Corners;

    impl Corners {
        #[map]
        #[allow(
            clippy::match_overlapping_arm,
            clippy::manual_range_patterns,
            clippy::useless_conversion,
            clippy::blocks_in_conditions
        )]
        pub fn of(self, number: u8) -> [f64; 5] {
            let sum = 0.1 + 0.2;
            let mut guards = 0;
            for _ in 0..2 {
                match number {
                    0..=2 | 1..=3 | 2
                        if {
                            guards += 1;
                            guards > 4
                        } =>
                    {
                        guards += 10
                    }
                    5 | 4..=6
                        if {
                            guards += 1;
                            if guards > 0 {
                                continue;
                            }
                            false
                        } => {}
                    _ => guards += 100,
                }
            }
            let first = Pair(1, 2);
            let mut second = first;
            second.0 = 7;
            [
                u8::from(!0 >> 4) as f64,
                i8::from(1 << number) as f64,
                f32::from(sum * 7.0 - 2.1) as f64,
                guards as f64,
                first.max(second).1 as f64,
            ]
        }
    }

    impl Pair {
        fn max(&self, other: Pair) -> Pair {
            Pair(other.0, other.0 - self.0)
        }
    }

    pub struct Negations;

    impl Negations {
        #[map]
        pub fn of(self, a: i16) -> [i64; 8] {
            [
                a.wrapping_neg() as i64,
                a.wrapping_abs() as i64,
                a.wrapping_mul(-1) as i64,
                (!a).wrapping_add(1) as i64,
                0i16.saturating_sub(a) as i64,
                (a as u16).wrapping_neg() as i16 as i64,
                (a as i8).wrapping_neg() as i64,
                (a.wrapping_neg() > 0) as i64,
            ]
        }
    }

    pub struct Curves;

    impl Curves {
        #[map]
        pub fn narrow(self, x: f32) -> [f32; 14] {
            let part = x / 100.0;
            let wide = x.abs();
            [
                x.exp(),
                x.exp2(),
                wide.ln(),
                wide.log2(),
                wide.log10(),
                x.sin(),
                x.cos(),
                x.tan(),
                x.tanh(),
                part.asin(),
                part.acos(),
                x.atan(),
                x.atan2(3.0),
                wide.powf(1.7),
            ]
        }

        #[map]
        pub fn wide(self, x: f64) -> [f64; 14] {
            let part = x / 100.0;
            let wide = x.abs();
            [
                x.exp(),
                x.exp2(),
                wide.ln(),
                wide.log2(),
                wide.log10(),
                x.sin(),
                x.cos(),
                x.tan(),
                x.tanh(),
                part.asin(),
                part.acos(),
                x.atan(),
                x.atan2(3.0),
                wide.powf(1.7),
            ]
        }
    }
}
