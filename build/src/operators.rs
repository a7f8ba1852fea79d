//! The built-in operators, as the kernels see them.

use hipprim_config::description::{Functor, Origin, Role, Type};

/// Their names in `hipprim::op`.
pub(crate) const NAMES: [&str; 10] =
    ["Sum", "WideSum", "Product", "Min", "Max", "Minimum", "Maximum", "And", "Or", "Xor"];

/// The C++ type that stands for a Rust number. Signed integers share those of unsigned ones.
pub(crate) fn number(name: &str) -> Option<Type> {
    let name = name.trim_start_matches("::hipprim::");
    let (kind, bits) = name.split_at(name.find(|letter: char| letter.is_ascii_digit())?);
    let name = match (kind, bits) {
        ("u" | "i", "8" | "16" | "32" | "64" | "128") => format!("u{bits}"),
        ("f", "16" | "32" | "64") | ("bf", "16") => name.to_owned(),
        _ => return None,
    };
    Some(Type { name, bytes: bits.parse::<usize>().ok()? / 8 })
}

/// The operator of that name for a Rust type: a number, or an array of numbers such as `[f64; 8]`.
/// None if it does not take that type.
pub(crate) fn operator(name: &str, of: &str) -> Option<Functor> {
    let Some((item, len)) =
        of.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.rsplit_once(';'))
    else {
        return for_numbers(name, number(of)?);
    };
    let (one, len) = (for_numbers(name, number(item.trim())?)?, len.trim().parse::<usize>().ok()?);
    let item = Type {
        name: format!("hipprim::Array<{}, {len}>", one.item.name),
        bytes: len * one.item.bytes,
    };
    // These work in another type than their items', which an array has no way to do.
    let is_plain = name != "WideSum" && !one.item.name.ends_with("f16");
    is_plain.then(|| {
        Functor::new(
            Role::Operator,
            Origin::BuiltIn,
            format!("hipprim::ItemByItem<{}>", one.name),
            item,
        )
    })
}

fn for_numbers(name: &str, item: Type) -> Option<Functor> {
    let (own, is_float) = (&item.name, !item.name.starts_with('u'));
    let (functor, output) = match name {
        "Sum" => ("Sum".to_owned(), item.clone()),
        _ if item.bytes == 16 => return None,
        "Product" => ("Product".to_owned(), item.clone()),
        "Min" | "Max" | "Minimum" | "Maximum" => {
            (format!("{}Extreme<{own}>", if is_float { "Float" } else { "Integer" }), item.clone())
        }
        "And" | "Or" | "Xor" if !is_float => (format!("Bitwise<{own}>"), item.clone()),
        "WideSum" if is_float => {
            ("Sum".to_owned(), number(if item.bytes == 2 { "f32" } else { "f64" })?)
        }
        "WideSum" => (format!("CheckedSum<{own}>"), number("u64")?),
        _ => return None,
    };
    let own_fold_bytes = match functor.as_str() {
        "Sum" if is_float => Some(output.bytes.max(4)),
        "Product" if is_float && item.bytes == 2 => Some(4),
        "CheckedSum<u64>" => Some(16),
        _ => None,
    };
    let functor =
        Functor::new(Role::Operator, Origin::BuiltIn, format!("hipprim::{functor}"), item);
    Some(Functor { operand: output, own_fold_bytes, ..functor })
}
