//! A module's structs and constants, and the types that its text names.

use syn::visit::Visit;
use syn::{
    Attribute, BinOp, Expr, Fields, Generics, Item, ItemConst, ItemStruct, Lit, Member, Path,
};

use super::modules::MAX_DEPTH;
use super::signatures::KINDS;
use super::types::Type;
use super::{Result, refuse};

/// Larger values would not fit in a launch, and might overflow a thread's stack.
pub(super) const MAX_BYTES: usize = 16 << 10;

pub(super) struct Struct<'a> {
    pub(super) item: &'a ItemStruct,
    pub(super) fields: Vec<(Member, Type)>,
}

/// A constant, perhaps within the `impl` of its owner.
pub(super) struct Constant<'a> {
    pub(super) owner: Option<usize>,
    pub(super) name: &'a syn::Ident,
    pub(super) written_type: &'a syn::Type,
    pub(super) value: &'a Expr,
}

#[derive(Default)]
pub(super) struct Items<'a> {
    pub(super) structs: Vec<Struct<'a>>,
    pub(super) constants: Vec<Constant<'a>>,
}

/// An attribute that we do not know could make rustc see another program than we do.
pub(super) fn check_attributes(module: &syn::File) -> Result<()> {
    const HARMLESS: [&str; 10] = [
        "doc",
        "derive",
        "key",
        "allow",
        "expect",
        "warn",
        "deny",
        "inline",
        "must_use",
        "rustfmt::skip",
    ];

    struct Unknown<'a>(Option<&'a Attribute>);

    impl<'a> Visit<'a> for Unknown<'a> {
        fn visit_attribute(&mut self, attribute: &'a Attribute) {
            let name = words(attribute.path()).join("::");
            if !HARMLESS.iter().chain(&KINDS).any(|&known| known == name) {
                self.0.get_or_insert(attribute);
            }
        }
    }

    let mut unknown = Unknown(None);
    unknown.visit_file(module);
    unknown.0.map_or(Ok(()), |attribute| {
        refuse(
            attribute,
            "this attribute cannot be used in a functors module; take it out, or move the item out",
        )
    })
}

pub(super) fn check_not_generic(generics: &Generics) -> Result<()> {
    if generics.params.is_empty() && generics.where_clause.is_none() {
        Ok(())
    } else {
        refuse(generics, "generics are not supported; write one item for each type")
    }
}

/// A path's names. One with generic arguments gets a name that nothing has.
pub(super) fn words(path: &Path) -> Vec<String> {
    let word = |segment: &syn::PathSegment| {
        format!(
            "{}{}",
            name_of(&segment.ident),
            if segment.arguments.is_none() { "" } else { "<..>" }
        )
    };
    path.segments.iter().map(word).collect()
}

pub(super) fn name_of(ident: &syn::Ident) -> String {
    syn::ext::IdentExt::unraw(ident).to_string()
}

pub(super) fn same_member(a: &Member, b: &Member) -> bool {
    match (a, b) {
        (Member::Named(a), Member::Named(b)) => name_of(a) == name_of(b),
        _ => a == b,
    }
}

impl<'a> Items<'a> {
    pub(super) fn collect(items: &'a [Item]) -> Result<Self> {
        let mut all = Self::default();
        for item in items {
            match item {
                Item::Struct(item) => all.add_struct(item)?,
                Item::Const(ItemConst { ident, ty, expr, .. }) => {
                    all.constants.push(Constant {
                        owner: None,
                        name: ident,
                        written_type: ty,
                        value: expr,
                    });
                }
                Item::Fn(_) | Item::Impl(_) => {}
                Item::Use(_) => {
                    return refuse(
                        item,
                        "`use` is not supported; define the item in this module, or write its whole path, as in `hipprim::f16`",
                    );
                }
                _ => {
                    return refuse(
                        item,
                        "a functors module holds only structs, their `impl`s, functions and `const`s; move this out of it",
                    );
                }
            }
        }
        Ok(all)
    }

    fn add_struct(&mut self, item: &'a ItemStruct) -> Result<()> {
        check_not_generic(&item.generics)?;
        let name = name_of(&item.ident);
        if Type::primitive(&name).is_some()
            || ["hipprim", "half", "std", "core"].contains(&name.as_str())
            || self.struct_named(&name).is_some()
        {
            return refuse(
                &item.ident,
                format!("the name `{name}` is taken; give this struct another"),
            );
        }
        self.structs.push(Struct { item, fields: Vec::new() });
        Ok(())
    }

    /// Needs all the constants, which an array's length may name.
    pub(super) fn read_fields(&mut self) -> Result<()> {
        for place in 0..self.structs.len() {
            let fields: &Fields = &self.structs[place].item.fields;
            for (field, member) in fields.iter().zip(fields.members()) {
                let field_type = self.read_type(&field.ty, Some(place))?;
                self.structs[place].fields.push((member, field_type));
            }
        }
        Ok(())
    }

    pub(super) fn struct_type(&self, place: usize) -> Type {
        Type::Struct(place, self.structs[place].item.ident.to_string())
    }

    fn struct_named(&self, name: &str) -> Option<usize> {
        self.structs.iter().position(|own| name_of(&own.item.ident) == name)
    }

    /// `owner` is what `Self` means.
    pub(super) fn type_named(&self, words: &[String], owner: Option<usize>) -> Option<Type> {
        match words {
            [name] if name == "Self" => owner.map(|place| self.struct_type(place)),
            [name] => self
                .struct_named(name)
                .map(|place| self.struct_type(place))
                .or_else(|| Type::primitive(name)),
            [library, name] if library == "hipprim" || library == "half" => {
                ["f16", "bf16"].into_iter().find(|half| half == name).map(Type::Half)
            }
            _ => None,
        }
    }

    /// The struct whose `impl` a path leads into, or None for the module, and its last name.
    pub(super) fn scope_of<'w>(
        &self,
        words: &'w [String],
        owner: Option<usize>,
    ) -> Option<(Option<usize>, &'w str)> {
        let (name, scope) = words.split_last()?;
        match self.type_named(scope, owner) {
            Some(Type::Struct(place, _)) => Some((Some(place), name)),
            _ => scope.is_empty().then_some((None, name)),
        }
    }

    pub(super) fn constant_named(&self, words: &[String], owner: Option<usize>) -> Option<usize> {
        let (scope, name) = self.scope_of(words, owner)?;
        self.constants
            .iter()
            .position(|constant| constant.owner == scope && name_of(constant.name) == name)
    }

    pub(super) fn read_type(&self, written: &syn::Type, owner: Option<usize>) -> Result<Type> {
        let found = match written {
            syn::Type::Path(path) if path.qself.is_none() => {
                self.type_named(&words(&path.path), owner)
            }
            syn::Type::Array(array) => Some(Type::Array(
                Box::new(self.read_type(&array.elem, owner)?),
                self.array_len(&array.len, owner)?,
            )),
            syn::Type::Tuple(tuple) if !tuple.elems.is_empty() => Some(Type::Tuple(
                tuple
                    .elems
                    .iter()
                    .map(|part| self.read_type(part, owner))
                    .collect::<Result<_>>()?,
            )),
            syn::Type::Reference(syn::TypeReference {
                mutability: None,
                lifetime: None,
                elem,
                ..
            }) if let syn::Type::Slice(table) = &**elem => {
                Some(Type::Table(Box::new(self.read_type(&table.elem, owner)?)))
            }
            _ => None,
        };
        found.map_or_else(|| refuse(written, "this type is not supported; use numbers, `hipprim::f16`, `hipprim::bf16`, `bool`, fixed arrays, tuples and this module's structs, by value, or `&[T]` for a table"), Ok)
    }

    pub(super) fn array_len(&self, written: &Expr, owner: Option<usize>) -> Result<usize> {
        let mut steps_left = MAX_DEPTH;
        match self.evaluate(written, owner, &mut steps_left) {
            Some(len @ 1..=MAX_BYTES) => Ok(len),
            _ => refuse(
                written,
                format!(
                    "an array's length must be from 1 to {MAX_BYTES}; make it of literals and `const`s, with `+`, `-`, `*`, `/` and `<<`"
                ),
            ),
        }
    }

    fn evaluate(
        &self,
        written: &Expr,
        owner: Option<usize>,
        steps_left: &mut usize,
    ) -> Option<usize> {
        *steps_left = steps_left.checked_sub(1)?;
        match written {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Paren(inner) => self.evaluate(&inner.expr, owner, steps_left),
            Expr::Path(path) => {
                let constant = &self.constants[self.constant_named(&words(&path.path), owner)?];
                self.evaluate(constant.value, constant.owner, steps_left)
            }
            Expr::Binary(binary) => {
                let (a, b) = (
                    self.evaluate(&binary.left, owner, steps_left)?,
                    self.evaluate(&binary.right, owner, steps_left)?,
                );
                match binary.op {
                    BinOp::Add(_) => a.checked_add(b),
                    BinOp::Sub(_) => a.checked_sub(b),
                    BinOp::Mul(_) => a.checked_mul(b),
                    BinOp::Div(_) => a.checked_div(b),
                    BinOp::Shl(_) => a.checked_shl(b.try_into().ok()?),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
