//! A module's functions, and which of them are functors.

use hipprim_config::description::Role;
use syn::{Attribute, Block, FnArg, ImplItem, Item, ItemImpl, Pat, ReturnType, Signature};

use super::items::{Constant, Items, check_not_generic, words};
use super::types::Type;
use super::{Result, refuse};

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
    let mut function = Function { owner, signature, body, parameters, result, role: None };
    for attribute in attributes {
        let kind = words(attribute.path()).concat();
        if KINDS.contains(&kind.as_str())
            && function.role.replace(function.role_as(&kind)?).is_some()
        {
            return refuse(
                attribute,
                "a method can be only one kind of functor; write another that calls it",
            );
        }
    }
    Ok(function)
}

impl Function<'_> {
    fn role_as(&self, kind: &str) -> Result<Role> {
        let operands = match &self.parameters[..] {
            [(None, _), operands @ ..] => operands.iter().map(|(_, operand)| operand).collect(),
            _ => Vec::new(),
        };
        let says = self.result == Type::Bool;
        Ok(match (kind, &operands[..]) {
            ("comparator", [a, b]) if a == b && says => Role::Comparator,
            ("equality", [a, b]) if a == b && says => Role::Equality,
            ("operator", [a, b]) if a == b && **a == self.result => Role::Operator,
            ("predicate", [_]) if says => Role::Predicate,
            ("map", [_]) => Role::Map,
            ("map", [_, _]) => Role::ZipMap,
            _ => {
                let form = match kind {
                    "operator" => "(self, a: T, b: T) -> T",
                    "predicate" => "(self, item: T) -> bool",
                    "map" => "(self, a: A) -> T`, or `(self, a: A, b: B) -> T",
                    _ => "(self, a: T, b: T) -> bool",
                };
                return refuse(
                    self.signature,
                    format!("`#[{kind}]` needs a struct's method of the form `{form}`"),
                );
            }
        })
    }
}
