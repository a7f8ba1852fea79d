//! The types that a functor may use.

/// An integer type, by its Rust name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Integer(pub(super) &'static str);

const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

impl Integer {
    pub(super) fn bits(self) -> u32 {
        self.0[1..].parse().unwrap_or(64)
    }

    pub(super) fn is_signed(self) -> bool {
        self.0.starts_with('i')
    }

    pub(super) fn max(self) -> u128 {
        u128::MAX >> (128 - self.bits() + u32::from(self.is_signed()))
    }

    pub(super) fn unsigned(self) -> Self {
        INTEGERS.into_iter().find(|name| name[1..] == self.0[1..]).map_or(self, Self)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Unit,
    Bool,
    /// What `cmp` and `total_cmp` return.
    Ordering,
    Integer(Integer),
    /// `f32` or `f64`, by its bits.
    Float(u32),
    /// `f16` or `bf16`, which can only be moved and converted.
    Half(&'static str),
    Array(Box<Type>, usize),
    Tuple(Vec<Type>),
    /// What `checked_` arithmetic returns.
    Option(Box<Type>),
    /// `&[T]`, which a map looks things up in.
    Table(Box<Type>),
    /// By its place among the module's, and its name.
    Struct(usize, String),
    /// One that inference has yet to settle.
    Variable(usize),
}

pub(super) static U8: Type = Type::Integer(Integer("u8"));
pub(super) const U32: Type = Type::Integer(Integer("u32"));
pub(super) const USIZE: Type = Type::Integer(Integer("usize"));

impl Type {
    pub(super) fn primitive(name: &str) -> Option<Self> {
        match name {
            "bool" => Some(Self::Bool),
            "f32" => Some(Self::Float(32)),
            "f64" => Some(Self::Float(64)),
            _ => {
                INTEGERS.into_iter().find(|&own| own == name).map(|own| Self::Integer(Integer(own)))
            }
        }
    }

    /// The types that it is made of, other than a struct's fields.
    pub(super) fn parts(&self) -> &[Self] {
        match self {
            Self::Array(part, _) | Self::Option(part) | Self::Table(part) => {
                std::slice::from_ref(part)
            }
            Self::Tuple(parts) => parts,
            _ => &[],
        }
    }

    /// The same kind of type, with each of those replaced.
    pub(super) fn with_parts(&self, replace: impl Fn(&Self) -> Self) -> Self {
        match self {
            Self::Array(item, len) => Self::Array(Box::new(replace(item)), *len),
            Self::Option(item) => Self::Option(Box::new(replace(item))),
            Self::Table(item) => Self::Table(Box::new(replace(item))),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(replace).collect()),
            other => other.clone(),
        }
    }

    /// Itself and its parts, at any depth.
    pub(super) fn nested(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.parts().iter().flat_map(Self::nested)).collect()
    }

    fn list_parts(&self, name: fn(&Self) -> String) -> String {
        Vec::from_iter(self.parts().iter().map(name)).join(", ")
    }

    pub(super) fn in_rust(&self) -> String {
        match self {
            Self::Unit => "()".into(),
            Self::Bool => "bool".into(),
            Self::Ordering => "Ordering".into(),
            Self::Integer(integer) => integer.0.into(),
            Self::Float(bits) => format!("f{bits}"),
            Self::Half(name) => format!("::hipprim::{name}"),
            Self::Array(item, len) => format!("[{}; {len}]", item.in_rust()),
            Self::Tuple(_) => format!("({})", self.list_parts(Self::in_rust)),
            Self::Option(item) => format!("Option<{}>", item.in_rust()),
            Self::Table(item) => format!("&[{}]", item.in_rust()),
            Self::Struct(_, name) => name.clone(),
            Self::Variable(_) => "_".into(),
        }
    }

    /// No name of the user's reaches C++, so none can clash with its words.
    pub(super) fn in_cpp(&self) -> String {
        match self {
            Self::Unit | Self::Variable(_) => "hipprim::Nothing".into(),
            Self::Ordering => "i8".into(),
            Self::Integer(integer) => format!("{}{}", &integer.0[..1], integer.bits()),
            Self::Half(name) => (*name).into(),
            Self::Array(item, len) => format!("hipprim::Array<{}, {len}>", item.in_cpp()),
            Self::Tuple(_) => format!("rust::Tuple<{}>", self.list_parts(Self::in_cpp)),
            Self::Option(item) => format!("rust::Option<{}>", item.in_cpp()),
            Self::Table(item) => format!("hipprim::Table<{}>", item.in_cpp()),
            Self::Struct(place, _) => format!("Struct{place}"),
            Self::Bool | Self::Float(_) => self.in_rust(),
        }
    }
}
