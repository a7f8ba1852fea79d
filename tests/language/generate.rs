//! Writes a module of random expressions, each of which cannot panic in a release build.

use fastrand::Rng;

const INTEGERS: [&str; 11] =
    ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "u128", "i128", "usize"];
const FLOATS: [&str; 2] = ["f32", "f64"];
const CASES: usize = 234;

/// `$` is an operand of the result's type, and `@` that type. The others are operands of any integer type
/// (`#`), any number type (`~`), `u32` (`\\`) and `bool` (`?`). Some leave out brackets, to try precedence.
const OF_NUMBERS: &[&str] = &[
    "($ + $ * $)",
    "($ - $ - $)",
    "($ * $ + $)",
    "(~ as @)",
    "(~ as @)",
    "(if ? { $ } else { $ })",
    "{ let mut x = $; x += $; x *= { let y = x; x = $; y }; x }",
    "{ let mut x = $; for _ in 0..(# & 3) { if ? { continue; } x = x - $; } x }",
    "[$, $, $][\\ as usize % 3]",
    "(match # { 0 => $, 1..=9 | 100 => $, n if n & 1 == 0 => $, _ => $ })",
];
const OF_INTEGERS: &[&str] = &[
    "($ & $ | $ ^ $)",
    "($ + $ << #)",
    "($ >> #)",
    "(!$)",
    "(? as @)",
    "($ / ($ & 126).max(1))",
    "($ % ($ & 126).max(1))",
    "$.wrapping_div($ | 1)",
    "$.wrapping_rem($ | 1)",
    "$.rem_euclid($ & 126 | 2)",
    "$.div_euclid($ & 126 | 2)",
    "$.min($)",
    "$.max($)",
    "$.clamp(3, 99)",
    "$.wrapping_neg()",
    "$.wrapping_pow(\\)",
    "$.wrapping_shl(\\)",
    "$.wrapping_shr(\\)",
    "$.saturating_add($)",
    "$.saturating_sub($)",
    "$.saturating_mul($)",
    "($.abs_diff($) as @)",
    "$.rotate_left(\\)",
    "$.rotate_right(\\)",
    "$.swap_bytes()",
    "$.reverse_bits()",
    "(#.count_ones() as @)",
    "(#.count_zeros() as @)",
    "(#.leading_zeros() as @)",
    "(#.trailing_zeros() as @)",
    "(#.max(1).ilog2() as @)",
    "((2_000_000_000 + 2_000_000_000) as @ ^ $)",
    "((1 << #) as @)",
    "(!1 as @ & $)",
    "{ let wide = 100 + 100; wide * $ }",
];
const OF_SIGNED: &[&str] = &["(-$)", "$.wrapping_abs()", "$.signum()", "($.unsigned_abs() as @)"];
const OF_UNSIGNED: &[&str] = &["$.div_ceil($ | 1)", "($.is_power_of_two() as @)"];
/// Rust leaves open the sign of a NaN that arithmetic makes, and which of two zeros is the lesser.
const OF_FLOATS: &[&str] = &[
    "($ / $)",
    "($ % $)",
    "(-$)",
    "($.min($) + 0.0)",
    "($.max($) + 0.0)",
    "$.clamp(-1.5, 7.0)",
    "$.mul_add($, $)",
    "$.copysign(b.@)",
    "$.abs()",
    "$.signum()",
    "$.sqrt()",
    "$.recip()",
    "$.floor()",
    "$.ceil()",
    "$.round()",
    "$.round_ties_even()",
    "$.trunc()",
    "$.fract()",
    "((0.1 + 0.2) as @ * $)",
    "(0.1 * $)",
    "@::from_bits(a.@.to_bits() >> 1)",
];

struct Generator(Rng);

impl Generator {
    fn pick(&mut self, among: &[&[&'static str]]) -> &'static str {
        self.0.choice(among.concat()).expect("there are choices")
    }

    fn number(&mut self, of: &str, depth: u32) -> String {
        let template = match (depth, &of[..1]) {
            (0, "f") => self.pick(&[&["a.@", "b.@"], &["a.@", "b.@", "0.3_@", "@::EPSILON"]]),
            (0, _) => self.pick(&[&["a.@", "b.@"], &["a.@", "b.@", "7_@", "@::MIN", "@::MAX"]]),
            (_, "f") => self.pick(&[OF_NUMBERS, OF_FLOATS]),
            (_, "i") => self.pick(&[OF_NUMBERS, OF_INTEGERS, OF_SIGNED]),
            _ => self.pick(&[OF_NUMBERS, OF_INTEGERS, OF_UNSIGNED]),
        };
        self.fill(template, of, depth.saturating_sub(1))
    }

    fn truth(&mut self, depth: u32) -> String {
        let of = self.pick(&[&INTEGERS, &FLOATS, &FLOATS]);
        let own: &[&str] = match of {
            "f32" | "f64" => &[
                "$.is_nan()",
                "$.is_finite()",
                "$.is_infinite()",
                "a.@.is_sign_negative()",
                "a.@.total_cmp(&b.@).is_lt()",
            ],
            _ => &["$.cmp(&$).then($.cmp(&$).reverse()).is_ge()"],
        };
        let template = self
            .pick(&[own, &["($ < $)", "($ >= $ || $ == $ && $ != $)", "(!($ <= $) ^ ($ > $))"]]);
        self.fill(template, of, depth)
    }

    fn fill(&mut self, template: &str, of: &str, depth: u32) -> String {
        let mut fill = |sign: char| {
            let (integer, number) =
                (self.pick(&[&INTEGERS]), self.pick(&[&INTEGERS, &FLOATS, &FLOATS, &FLOATS]));
            match sign {
                '$' => self.number(of, depth),
                '#' => self.number(integer, depth),
                '~' => self.number(number, depth),
                '\\' => self.number("u32", depth),
                '?' => self.truth(0),
                '@' => of.into(),
                other => other.into(),
            }
        };
        template.chars().map(&mut fill).collect()
    }
}

pub fn module(seed: u64) -> String {
    let (mut generator, mut arms, mut texts) =
        (Generator(Rng::with_seed(seed)), String::new(), Vec::new());
    for (case, of) in
        INTEGERS.iter().chain(&FLOATS).chain(&FLOATS).chain(&FLOATS).cycle().take(CASES).enumerate()
    {
        let text = generator.number(of, 1 + case as u32 % 2);
        let bits = if FLOATS.contains(of) {
            "if result.is_nan() { 1 } else { result.to_bits() as u128 }"
        } else {
            "result as u128"
        };
        arms += &format!("{case} => {{ let result: {of} = {text}; {bits} }}\n");
        texts.push(text);
    }
    format!(
        "pub const TEXTS: [&str; {CASES}] = {texts:?};
        #[hipprim::functors]
        pub mod gpu {{
            #[derive(Debug)]
            pub struct Numbers {{
                pub u128: u128, pub i128: i128, pub u64: u64, pub i64: i64, pub usize: usize, pub f64: f64, pub f32: f32,
                pub u32: u32, pub i32: i32, pub u16: u16, pub i16: i16, pub u8: u8, pub i8: i8, pub unused: [u8; 14],
            }}
            pub struct Expression {{ pub case: u32 }}
            impl Expression {{
                #[map]
                pub fn of(self, a: Numbers, b: Numbers) -> u128 {{ match self.case {{ {arms} _ => 0 }} }}
            }}
        }}"
    )
}
