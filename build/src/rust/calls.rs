//! Calls of the module's own functions, and of the numbers'.

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall, Token};

use super::function::{Body, Callee, Value};
use super::items::{name_of, words};
use super::methods::{self, Slot};
use super::types::{Integer, Type, U32, USIZE};
use super::{Result, refuse};

fn bits_of(float_bits: u32) -> Type {
    Type::Integer(Integer(if float_bits == 32 { "u32" } else { "u64" }))
}

impl Body<'_> {
    pub(super) fn call_own(&mut self, callee: Callee, arguments: &[String], result: Type) -> Value {
        self.calls.push((callee, self.span));
        let arguments: String = arguments.iter().map(|argument| format!(", {argument}")).collect();
        let value = self.compute(result, format!("{}(panic{arguments})", callee.name()));
        self.write("if (panic.cause) return {};");
        value
    }

    fn function_named(&self, owner: Option<usize>, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| {
            function.owner == owner && name_of(&function.signature.ident) == name
        })
    }

    fn arguments<'t>(
        &mut self,
        given: &Punctuated<Expr, Token![,]>,
        wanted: impl ExactSizeIterator<Item = &'t Type>,
        call: &impl Spanned,
    ) -> Result<Vec<String>> {
        if given.len() != wanted.len() {
            return refuse(
                call,
                format!("this takes {} arguments, but is given {}", wanted.len(), given.len()),
            );
        }
        given
            .iter()
            .zip(wanted)
            .map(|(argument, of)| Ok(self.value_of(argument, of)?.code))
            .collect()
    }

    /// `first` is the receiver, if there is one.
    fn call_function(
        &mut self,
        place: usize,
        first: Option<String>,
        rest: &Punctuated<Expr, Token![,]>,
        call: &impl Spanned,
    ) -> Result<Value> {
        let function = &self.functions[place];
        let wanted = function.parameters[usize::from(first.is_some())..].iter().map(|(_, of)| of);
        let arguments =
            Vec::from_iter(first.into_iter().chain(self.arguments(rest, wanted, call)?));
        Ok(self.call_own(Callee::Function(place), &arguments, function.result.clone()))
    }

    pub(super) fn call(&mut self, call: &ExprCall) -> Result<Value> {
        let words = match &*call.func {
            Expr::Path(path) if path.qself.is_none() => words(&path.path),
            _ => Vec::new(),
        };
        let (items, owner) = (self.items, self.owner);
        if let Some(place) =
            items.scope_of(&words, owner).and_then(|(scope, name)| self.function_named(scope, name))
        {
            return self.call_function(place, None, &call.args, call);
        }
        if let Some(tuple @ Type::Struct(place, _)) = items.type_named(&words, owner) {
            let fields = self.arguments(
                &call.args,
                items.structs[place].fields.iter().map(|(_, of)| of),
                call,
            )?;
            return Ok(self.compute(tuple, format!("{{{}}}", fields.join(", "))));
        }
        let conversion = words
            .split_last()
            .and_then(|(name, scope)| Some((items.type_named(scope, owner)?, name.as_str())));
        let (to, from, function) = match conversion {
            Some((to @ (Type::Integer(_) | Type::Float(_)), "from")) if call.args.len() == 1 => {
                return self.cast(&call.args[0], to, false);
            }
            Some((to @ Type::Float(bits), "from_bits")) => {
                (to, bits_of(bits), format!("hipprim::bit_cast<f{bits}>"))
            }
            Some((to @ Type::Half(name), "from_f32")) => (to, Type::Float(32), name.to_owned()),
            _ => {
                return refuse(
                    &call.func,
                    "only this module's functions can be called, and `from`, `from_bits` and `from_f32` of numbers; define it here, or call it as a method",
                );
            }
        };
        let argument = self.arguments(&call.args, [&from].into_iter(), call)?.concat();
        Ok(self.compute(to, format!("{function}({argument})")))
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Result<Value> {
        let (receiver, name) = (self.value(&call.receiver)?, name_of(&call.method));
        let of = self.types.resolve(&receiver.of);
        match (&of, name.as_str()) {
            (Type::Struct(owner, _), _) => {
                if let Some(place) = self
                    .function_named(Some(*owner), &name)
                    .filter(|&place| self.functions[place].signature.receiver().is_some())
                {
                    self.check_is_own(call, &receiver, [*owner, place])?;
                    return self.call_function(place, Some(receiver.code), &call.args, call);
                }
            }
            (Type::Array(_, len), "len") => return Ok(self.compute(USIZE, len.to_string())),
            (Type::Table(_), "len") => {
                return Ok(self.compute(USIZE, format!("{}.len", receiver.code)));
            }
            (Type::Table(_), "is_empty") => {
                return Ok(self.compute(Type::Bool, format!("!{}.len", receiver.code)));
            }
            (Type::Half(_), "to_f32") => {
                return Ok(self.compute(Type::Float(32), format!("f32({})", receiver.code)));
            }
            _ => {}
        }
        let Some(method) = methods::find(&of, self.types.class(&of), &name) else {
            let of = self.types.describe(&of);
            return refuse(
                &call.method,
                format!(
                    "`{name}` of {of} is not supported; docs/rust-functors.md lists the methods that are, and you can write your own as a function"
                ),
            );
        };
        let type_of = |slot: &Slot| match (slot, &of) {
            (Slot::Same | Slot::Borrowed, _) => Ok(of.clone()),
            (Slot::Checked, _) => Ok(Type::Option(Box::new(of.clone()))),
            (Slot::Inner, _) => Ok(of.parts()[0].clone()),
            (Slot::U32, _) => Ok(U32),
            (Slot::Bool, _) => Ok(Type::Bool),
            (Slot::Ordering, _) => Ok(Type::Ordering),
            (Slot::Unsigned, Type::Integer(integer)) => Ok(Type::Integer(integer.unsigned())),
            (Slot::Unsigned, Type::Float(bits)) => Ok(bits_of(*bits)),
            (Slot::Unsigned, _) => refuse(
                &call.receiver,
                "this type is not known yet; give the literal a suffix, as in `1_i32`",
            ),
        };
        let mut given = call.args.clone();
        if let ([Slot::Borrowed], Some(argument)) = (method.parameters, given.first_mut())
            && let Expr::Reference(reference) = argument
        {
            *argument = (*reference.expr).clone();
        }
        let wanted = method.parameters.iter().map(type_of).collect::<Result<Vec<_>>>()?;
        let arguments = self.arguments(&given, wanted.iter(), call)?;
        if let Some(operation) = method.may_panic_in() {
            self.check_panic(
                operation,
                &[std::slice::from_ref(&receiver.code), &arguments[..]].concat(),
            );
        }
        Ok(self.compute(type_of(&method.result)?, method.in_cpp(&receiver.code, &arguments)))
    }
}
