//! A module's functions, and which of them are functors.

use hipprim_config::description::Role;
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Block, FnArg, ImplItem, Item, ItemImpl, Meta, MetaList, Pat, Path, ReturnType,
    Signature, Token,
};

use super::items::{Constant, Items, check_not_generic, words};
use super::types::Type;
use super::{Result, refuse};
use crate::functor::MOST_PARAMETERS;

/// The attributes that make a method a functor's call.
pub const KINDS: [&str; 5] = ["comparator", "equality", "operator", "predicate", "map"];

pub(super) struct Function<'a> {
    /// The struct in whose `impl` it is.
    pub(super) owner: Option<usize>,
    pub(super) signature: &'a Signature,
    pub(super) body: &'a Block,
    /// Each parameter's pattern and type. `self` has no pattern.
    pub(super) parameters: Vec<(Option<&'a Pat>, Type)>,
    pub(super) result: Type,
    pub(super) role: Option<Role>,
    /// What its mark says may read its results.
    pub(super) into: Vec<String>,
}

type Declared<'a> = (Option<usize>, &'a [Attribute], &'a Signature, &'a Block);

/// Also adds the constants of `impl`s to `items`, and then reads its structs' fields.
pub(super) fn collect<'a>(written: &'a [Item], items: &mut Items<'a>) -> Result<Vec<Function<'a>>> {
    let mut declared = Vec::new();
    for item in written {
        match item {
            Item::Fn(function) => {
                declared.push((None, &function.attrs[..], &function.sig, &*function.block))
            }
            Item::Impl(block) => read_impl(block, items, &mut declared)?,
            _ => {}
        }
    }
    items.read_fields()?;
    declared.into_iter().map(|function| read_function(function, items)).collect()
}

fn read_impl<'a>(
    block: &'a ItemImpl,
    items: &mut Items<'a>,
    declared: &mut Vec<Declared<'a>>,
) -> Result<()> {
    check_not_generic(&block.generics)?;
    let (None, Type::Struct(place, _)) = (&block.trait_, items.read_type(&block.self_ty, None)?)
    else {
        return refuse(
            block,
            "only the module's own structs can have an `impl` here, and of no trait; move this out of the module",
        );
    };
    for item in &block.items {
        match item {
            ImplItem::Fn(function) => {
                declared.push((Some(place), &function.attrs, &function.sig, &function.block))
            }
            ImplItem::Const(constant) => {
                items.constants.push(Constant {
                    owner: Some(place),
                    name: &constant.ident,
                    written_type: &constant.ty,
                    value: &constant.expr,
                });
            }
            _ => {
                return refuse(
                    item,
                    "an `impl` here holds only functions and `const`s; move this out of the module",
                );
            }
        }
    }
    Ok(())
}

fn read_function<'a>(
    (owner, attributes, signature, body): Declared<'a>,
    items: &Items,
) -> Result<Function<'a>> {
    check_not_generic(&signature.generics)?;
    if signature.asyncness.is_some()
        || signature.unsafety.is_some()
        || signature.abi.is_some()
        || signature.variadic.is_some()
    {
        return refuse(signature, "write a plain `fn` or `const fn`");
    }
    let mut parameters = Vec::new();
    for input in &signature.inputs {
        parameters.push(match (input, owner) {
            (FnArg::Typed(typed), _) => (Some(&*typed.pat), items.read_type(&typed.ty, owner)?),
            (FnArg::Receiver(own), Some(place))
                if own.colon_token.is_none()
                    && (own.reference.is_none() || own.mutability.is_none()) =>
            {
                (None, items.struct_type(place))
            }
            _ => {
                return refuse(
                    input,
                    "take `self` or `&self`, in an `impl`, and return the changed value",
                );
            }
        });
    }
    let result = match &signature.output {
        ReturnType::Default => Type::Unit,
        ReturnType::Type(_, written) => items.read_type(written, owner)?,
    };
    let mut function =
        Function { owner, signature, body, parameters, result, role: None, into: Vec::new() };
    for attribute in attributes {
        let kind = words(attribute.path()).concat();
        if !KINDS.contains(&kind.as_str()) {
            continue;
        }
        function.into = read_into(attribute, &kind)?;
        if function.role.replace(function.role_as(&kind)?).is_some() {
            return refuse(
                attribute,
                "a method can be only one kind of functor; write another that calls it",
            );
        }
    }
    Ok(function)
}

/// The names in a mark such as `#[map(into(Sum, Max))]`.
fn read_into(mark: &Attribute, kind: &str) -> Result<Vec<String>> {
    if let Meta::Path(_) = mark.meta {
        return Ok(Vec::new());
    }
    match mark.parse_args::<MetaList>() {
        Ok(list) if list.path.is_ident("into") && ["map", "predicate"].contains(&kind) => {
            let readers = list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
            Ok(readers.iter().filter_map(|reader| words(reader).pop()).collect())
        }
        _ => refuse(
            mark,
            "only `map` and `predicate` take an argument, which looks like `into(Sum, Max)`",
        ),
    }
}

impl Function<'_> {
    fn role_as(&self, kind: &str) -> Result<Role> {
        let operands: Vec<&Type> = match &self.parameters[..] {
            [(None, _), operands @ ..] => operands.iter().map(|(_, operand)| operand).collect(),
            _ => Vec::new(),
        };
        let has_columns = operands.len() <= MOST_PARAMETERS
            && operands.iter().any(|own| !matches!(own, Type::Table(_)));
        let says = self.result == Type::Bool;
        Ok(match (kind, &operands[..]) {
            ("comparator", [a, b]) if a == b && says => Role::Comparator,
            ("equality", [a, b]) if a == b && says => Role::Equality,
            ("operator", [a, b]) if a == b && **a == self.result => Role::Operator,
            ("predicate", _) if has_columns && says => Role::Predicate,
            ("map", _) if has_columns => Role::Map,
            _ => {
                let form = match kind {
                    "operator" => "(self, a: T, b: T) -> T",
                    "predicate" => {
                        "(self, a: A, ...) -> bool` with up to 12 parameters, not all of them `&[T]"
                    }
                    "map" => {
                        "(self, a: A, ...) -> T` with up to 12 parameters, not all of them `&[T]"
                    }
                    _ => "(self, a: T, b: T) -> bool",
                };
                return refuse(
                    self.signature,
                    format!(
                        "`#[{kind}]` needs a function, or a struct's method, of the form `{form}`"
                    ),
                );
            }
        })
    }
}
