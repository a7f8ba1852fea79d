//! Literals, and the constants of the number types.

use std::f64::consts;

use proc_macro2::Span;
use syn::Lit;

use super::function::{Blank, Body, Value};
use super::inference::Class;
use super::types::{Type, U32};
use super::{Result, refuse};

/// Its type may be settled only by later code.
pub(super) struct Literal {
    digits: String,
    is_negated: bool,
}

fn integer_in_cpp(of: &Type, bits: u128) -> String {
    format!("{}(u128({}ull) << 64 | {}ull)", of.in_cpp(), bits >> 64, bits as u64)
}

/// By its bits, so that no C++ compiler rounds it again.
fn float_in_cpp(bits: u32, narrow: f32, wide: f64) -> String {
    let pattern = if bits == 32 { narrow.to_bits().into() } else { wide.to_bits() };
    format!("hipprim::bit_cast<f{bits}>(u{bits}({pattern}ull))")
}

impl Literal {
    pub(super) fn in_cpp(&self, of: &Type, at: &Span) -> Result<String> {
        let code = match *of {
            Type::Integer(integer) => {
                let most = integer.max() + u128::from(self.is_negated && integer.is_signed());
                self.digits
                    .parse()
                    .ok()
                    .filter(|&number| number <= most)
                    .map(|number| integer_in_cpp(of, number))
            }
            Type::Float(bits) => self
                .digits
                .parse()
                .ok()
                .zip(self.digits.parse().ok())
                .map(|(narrow, wide)| float_in_cpp(bits, narrow, wide)),
            _ => None,
        };
        code.map_or_else(|| refuse(at, format!("{} does not fit in `{}`; give it a wider type with a suffix, as in `1_u64`", self.digits, of.in_rust())), Ok)
    }
}

impl Body<'_> {
    /// Rust gives a bare literal the type that it is cast to, if that is of its class.
    pub(super) fn literal(
        &mut self,
        written: &Lit,
        is_negated: bool,
        cast_to: Option<&Type>,
    ) -> Result<Value> {
        let (digits, suffix, class) = match written {
            Lit::Bool(truth) => return Ok(self.compute(Type::Bool, truth.value.to_string())),
            Lit::Byte(byte) => (byte.value().to_string(), "u8", Class::Integer),
            Lit::Int(number) if number.suffix().starts_with('f') => {
                (number.base10_digits().into(), number.suffix(), Class::Float)
            }
            Lit::Int(number) => (number.base10_digits().into(), number.suffix(), Class::Integer),
            Lit::Float(number) => (number.base10_digits().into(), number.suffix(), Class::Float),
            _ => {
                return refuse(
                    written,
                    "only numbers and `bool`s can be literals; for a character, write a byte such as `b'a'`",
                );
            }
        };
        let of = match (suffix, cast_to) {
            ("", Some(cast_to)) if self.types.class(cast_to) == class => cast_to.clone(),
            ("", _) => self.types.fresh(class),
            _ => match Type::primitive(suffix) {
                Some(of) if self.types.class(&of) == class => of,
                _ => {
                    return refuse(
                        written,
                        format!(
                            "`{suffix}` is not a type for this literal; use `u8` to `i128`, `f32` or `f64`"
                        ),
                    );
                }
            },
        };
        // A pattern's literal has its sign within it.
        let (size, has_sign) =
            digits.strip_prefix('-').map_or((digits.as_str(), false), |size| (size, true));
        self.span = written.span();
        let code = self.blank(Blank::Literal(
            Literal { digits: size.into(), is_negated: is_negated || has_sign },
            of.clone(),
        ));
        Ok(self
            .compute(of, if is_negated || has_sign { format!("rust::neg({code})") } else { code }))
    }

    /// Translates `u32::MAX`, `f32::NAN`, `std::f64::consts::PI` and their kin.
    pub(super) fn number_constant(&mut self, words: &[String]) -> Option<Value> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (of, name) = match words[..] {
            [of, name] | ["std" | "core", of, "consts", name] => (Type::primitive(of)?, name),
            _ => return None,
        };
        let code = match (&of, name) {
            (Type::Integer(integer), "BITS") => {
                return Some(self.compute(U32, integer.bits().to_string()));
            }
            (Type::Integer(integer), "MAX") => integer_in_cpp(&of, integer.max()),
            (Type::Integer(integer), "MIN") => {
                integer_in_cpp(&of, if integer.is_signed() { !integer.max() } else { 0 })
            }
            (Type::Float(bits), _) => {
                float_constant(name).map(|(narrow, wide)| float_in_cpp(*bits, narrow, wide))?
            }
            _ => return None,
        };
        Some(self.compute(of, code))
    }
}

fn float_constant(name: &str) -> Option<(f32, f64)> {
    let both = |wide: f64| (wide as f32, wide);
    Some(match name {
        "MAX" => (f32::MAX, f64::MAX),
        "MIN" => (f32::MIN, f64::MIN),
        "MIN_POSITIVE" => (f32::MIN_POSITIVE, f64::MIN_POSITIVE),
        "EPSILON" => (f32::EPSILON, f64::EPSILON),
        "NAN" => (f32::NAN, f64::NAN),
        "INFINITY" => both(f64::INFINITY),
        "NEG_INFINITY" => both(f64::NEG_INFINITY),
        "PI" => both(consts::PI),
        "TAU" => both(consts::TAU),
        "E" => both(consts::E),
        "LN_2" => both(consts::LN_2),
        "SQRT_2" => both(consts::SQRT_2),
        _ => return None,
    })
}
