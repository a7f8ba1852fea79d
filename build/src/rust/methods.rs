//! The methods of numbers that a functor may call. `rust_methods.h` and `rust_values.h` have their C++.

use super::inference::Class;
use super::types::Type;

/// A parameter's or a result's type.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// The receiver's own type.
    Same,
    /// A reference to the receiver's type.
    Borrowed,
    /// The unsigned integer of its size.
    Unsigned,
    /// An `Option` of the receiver's type.
    Checked,
    /// What the receiver holds, which is an `Option`.
    Inner,
    U32,
    Bool,
    Ordering,
}

use Slot::{Bool, Borrowed, Checked, Inner, Ordering, Same, U32, Unsigned};

/// Names with one signature.
type Group = (&'static str, &'static [Slot], Slot);

const OF_INTEGERS: [Group; 12] = [
    ("abs signum wrapping_abs wrapping_neg swap_bytes reverse_bits", &[], Same),
    (
        "min max div_ceil div_euclid rem_euclid saturating_add saturating_sub saturating_mul wrapping_add wrapping_sub wrapping_mul wrapping_div wrapping_rem",
        &[Same],
        Same,
    ),
    ("clamp", &[Same, Same], Same),
    ("pow wrapping_pow wrapping_shl wrapping_shr rotate_left rotate_right", &[U32], Same),
    ("count_ones count_zeros leading_zeros trailing_zeros ilog2", &[], U32),
    ("is_power_of_two", &[], Bool),
    ("unsigned_abs", &[], Unsigned),
    ("abs_diff", &[Same], Unsigned),
    ("cmp", &[Borrowed], Ordering),
    ("checked_neg checked_abs", &[], Checked),
    ("checked_add checked_sub checked_mul checked_div checked_rem", &[Same], Checked),
    ("checked_pow checked_shl checked_shr", &[U32], Checked),
];

const OF_FLOATS: [Group; 7] = [
    ("abs signum sqrt recip floor ceil round round_ties_even trunc fract", &[], Same),
    ("exp exp2 ln log2 log10 sin cos tan tanh asin acos atan", &[], Same),
    ("min max copysign powf atan2", &[Same], Same),
    ("clamp mul_add", &[Same, Same], Same),
    ("is_nan is_finite is_infinite is_sign_negative is_sign_positive", &[], Bool),
    ("to_bits", &[], Unsigned),
    ("total_cmp", &[Borrowed], Ordering),
];

const OF_ORDERINGS: [Group; 3] = [
    ("is_lt is_le is_gt is_ge is_eq is_ne", &[], Bool),
    ("reverse", &[], Same),
    ("then", &[Same], Same),
];

const OF_OPTIONS: [Group; 2] = [("is_some is_none", &[], Bool), ("unwrap_or", &[Inner], Inner)];

pub(super) struct Method {
    name: &'static str,
    class: Class,
    pub(super) parameters: &'static [Slot],
    pub(super) result: Slot,
}

pub(super) fn find(receiver: &Type, class: Class, wanted: &str) -> Option<Method> {
    let groups: &[Group] = match class {
        Class::Integer => &OF_INTEGERS,
        Class::Float => &OF_FLOATS,
        _ if *receiver == Type::Ordering => &OF_ORDERINGS,
        _ if matches!(receiver, Type::Option(_)) => &OF_OPTIONS,
        _ => &[],
    };
    groups.iter().find_map(|&(names, parameters, result)| {
        Some(Method {
            name: names.split(' ').find(|&name| name == wanted)?,
            class,
            parameters,
            result,
        })
    })
}

impl Method {
    /// The test in `hip/hipprim/thread/rust_panics.h` that must go before it.
    pub(super) fn may_panic_in(&self) -> Option<&'static str> {
        match self.name {
            "div_ceil" | "div_euclid" | "rem_euclid" => Some("division"),
            "wrapping_div" | "wrapping_rem" => Some("wrapping_division"),
            "ilog2" => Some("logarithm"),
            "clamp" => Some("clamp"),
            _ => None,
        }
    }

    pub(super) fn in_cpp(&self, receiver: &str, arguments: &[String]) -> String {
        let sign = match self.name {
            "is_lt" => "<",
            "is_le" => "<=",
            "is_gt" => ">",
            "is_ge" => ">=",
            "is_eq" => "==",
            "is_ne" => "!=",
            "is_some" => return format!("{receiver}.is_some"),
            "is_none" => return format!("!{receiver}.is_some"),
            "unwrap_or" => {
                return format!("{receiver}.is_some ? {receiver}.value : {}", arguments[0]);
            }
            "reverse" => return format!("rust::neg({receiver})"),
            "then" => return format!("{receiver} ? {receiver} : {}", arguments[0]),
            name => {
                let prefix = if self.class == Class::Float && ["abs", "signum"].contains(&name) {
                    "float_"
                } else {
                    ""
                };
                let rest: String =
                    arguments.iter().map(|argument| format!(", {argument}")).collect();
                // All of the arithmetic wraps.
                return format!(
                    "rust::{prefix}{}({receiver}{rest})",
                    name.trim_start_matches("wrapping_")
                );
            }
        };
        format!("{receiver} {sign} 0")
    }
}
