//! Translates one function. Each value gets a C++ statement of its own, so C++'s precedence and order
//! of evaluation never come into it.

use std::borrow::Borrow;

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Block, Expr, Local, Pat, Stmt};

use super::inference::{Class, Inference};
use super::items::{Items, MAX_BYTES, name_of};
use super::literals::Literal;
use super::lookalikes::UnlessOrd;
use super::signatures::Function;
use super::types::Type;
use super::{Result, refuse};

/// What becomes a C++ function, by its place in the module.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Callee {
    Constant(usize),
    Function(usize),
}

impl Callee {
    pub(super) fn name(self) -> String {
        match self {
            Self::Constant(place) => format!("constant{place}"),
            Self::Function(place) => format!("function{place}"),
        }
    }
}

/// C++ that has no effects.
#[derive(Clone)]
pub(super) struct Value {
    pub(super) code: String,
    pub(super) of: Type,
    /// Whether it is part of a variable that can be assigned to.
    pub(super) may_change: bool,
}

/// What can be written only once the function's types are settled.
pub(super) enum Blank {
    Type(Type),
    Literal(Literal, Type),
}

/// One function in C++.
pub(super) struct Translated {
    pub(super) text: String,
    pub(super) calls: Vec<(Callee, Span)>,
    /// The bytes of all the arrays and structs that the function makes, if none of them shared
    /// room.
    pub(super) frame_bytes: usize,
    pub(super) name_span: Span,
    pub(super) unless_ord: Vec<UnlessOrd>,
}

/// Tuples of tuples could otherwise double in size with each line.
const MOST_NESTED_TYPES: usize = 64;

/// Lies on both sides of a blank's number in the text.
const BLANK: char = '`';

pub(super) struct Body<'a> {
    pub(super) items: &'a Items<'a>,
    pub(super) functions: &'a [Function<'a>],
    struct_sizes: &'a [usize],
    /// The struct that `Self` stands for.
    pub(super) owner: Option<usize>,
    pub(super) result: Type,
    pub(super) types: Inference,
    /// The variables in scope, with the innermost last.
    pub(super) variables: Vec<(String, Value)>,
    /// The C++ name of `self`, if that is a reference.
    pub(super) borrowed_self: Option<String>,
    pub(super) calls: Vec<(Callee, Span)>,
    pub(super) unless_ord: Vec<UnlessOrd>,
    /// Whether the code so far always returns, or leaves its loop.
    pub(super) diverges: bool,
    pub(super) loops: usize,
    pub(super) depth: usize,
    /// Where the expression that is being read lies in the source.
    pub(super) span: Span,
    text: String,
    blanks: Vec<(Blank, Span)>,
    names: usize,
    /// The types of all the values that have been named.
    frame: Vec<Type>,
    /// The latest of those, until a variable stands for it.
    unbound: Option<String>,
}

impl<'a> Body<'a> {
    pub(super) fn translate(
        items: &'a Items,
        functions: &'a [Function],
        struct_sizes: &'a [usize],
        callee: Callee,
    ) -> Result<Translated> {
        let (owner, result, span) = match callee {
            Callee::Function(place) => (
                functions[place].owner,
                functions[place].result.clone(),
                functions[place].signature.ident.span(),
            ),
            Callee::Constant(place) => {
                let constant = &items.constants[place];
                (
                    constant.owner,
                    items.read_type(constant.written_type, constant.owner)?,
                    constant.name.span(),
                )
            }
        };
        let mut body = Self {
            items,
            functions,
            struct_sizes,
            owner,
            result,
            types: Inference::default(),
            variables: Vec::new(),
            borrowed_self: None,
            calls: Vec::new(),
            unless_ord: Vec::new(),
            diverges: false,
            loops: 0,
            depth: 0,
            span,
            text: String::new(),
            blanks: Vec::new(),
            names: 0,
            frame: Vec::new(),
            unbound: None,
        };
        let (result, mut parameters) =
            (body.cpp_type(&body.result.clone()), vec!["rust::Panic& panic".to_owned()]);
        let value = match callee {
            Callee::Constant(place) => body.value(items.constants[place].value)?,
            Callee::Function(place) => {
                for (pattern, of) in &functions[place].parameters {
                    let given = Value { code: body.new_name(), of: of.clone(), may_change: false };
                    parameters.push(format!("const {}& {}", body.cpp_type(of), given.code));
                    match pattern {
                        Some(pattern) => body.bind(pattern, given)?,
                        None => body.declare_self(functions[place].signature.receiver(), given),
                    }
                }
                body.block(functions[place].body, None)?
            }
        };
        body.write_return(&value)?;
        let text = format!(
            "\nHIPPRIM_FN {result} {}({}) {{\n{}}}\n",
            callee.name(),
            parameters.join(", "),
            body.text
        );
        let text = body.fill_blanks(&text)?;
        let frame = body.frame.iter().map(|of| body.types.finish(of));
        let in_memory =
            frame.filter(|of| matches!(of, Type::Array(..) | Type::Struct(..) | Type::Tuple(_)));
        let frame_bytes = in_memory.map(|of| body.bytes_of(&of)).sum();
        Ok(Translated {
            text,
            calls: body.calls,
            frame_bytes,
            name_span: span,
            unless_ord: body.unless_ord,
        })
    }

    fn fill_blanks(&self, text: &str) -> Result<String> {
        let fill = |(blank, at): &(Blank, Span)| match blank {
            Blank::Literal(literal, of) => literal.in_cpp(&self.types.finish(of), at),
            Blank::Type(of) => {
                let settled = self.types.finish(of);
                self.check_size(&settled, at).map(|()| settled.in_cpp())
            }
        };
        let filled = self.blanks.iter().map(fill).collect::<Result<Vec<_>>>()?;
        let pieces = text.split(BLANK).enumerate();
        Ok(pieces
            .map(|(place, piece)| {
                piece
                    .parse()
                    .ok()
                    .filter(|_| place % 2 == 1)
                    .map_or(piece, |number: usize| &filled[number])
            })
            .collect())
    }

    fn bytes_of(&self, of: &Type) -> usize {
        match of {
            Type::Array(item, len) => self.bytes_of(item).saturating_mul(*len),
            Type::Integer(integer) => integer.bits() as usize / 8,
            Type::Float(bits) => *bits as usize / 8,
            Type::Half(_) => 2,
            Type::Tuple(parts) => {
                parts.iter().map(|part| self.bytes_of(part)).fold(0, usize::saturating_add)
            }
            Type::Struct(place, _) => self.struct_sizes[*place].max(1),
            _ => 1,
        }
    }

    pub(super) fn check_size(&self, of: &Type, at: &Span) -> Result<()> {
        if of.nested().len() > MOST_NESTED_TYPES {
            return refuse(at, "this tuple has too many parts; define a struct");
        }
        let (mut innermost, mut dimensions) = (of, 0);
        while let Type::Array(item, _) = innermost {
            (innermost, dimensions) = (item, dimensions + 1);
        }
        if dimensions <= 8 && self.bytes_of(of) <= MAX_BYTES {
            Ok(())
        } else {
            refuse(
                at,
                format!("this array is too large; keep it to {MAX_BYTES} bytes and 8 dimensions"),
            )
        }
    }

    pub(super) fn blank(&mut self, blank: Blank) -> String {
        self.blanks.push((blank, self.span));
        format!("{BLANK}{}{BLANK}", self.blanks.len() - 1)
    }

    pub(super) fn cpp_type(&mut self, of: &Type) -> String {
        self.blank(Blank::Type(of.clone()))
    }

    pub(super) fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub(super) fn write(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    /// Gives the result of `code` a name.
    pub(super) fn compute(&mut self, of: Type, code: impl AsRef<str>) -> Value {
        let (cpp_type, name) = (self.cpp_type(&of), self.new_name());
        self.write(format!("{cpp_type} {name} = {};", code.as_ref()));
        self.frame.push(of.clone());
        self.unbound = Some(name.clone());
        Value { code: name, of, may_change: false }
    }

    /// Returns where `operation` would panic on these operands. `rust_panics.h` has the tests.
    pub(super) fn check_panic(&mut self, operation: &str, operands: &[impl Borrow<str>]) {
        self.write(format!("if (panic.in_{operation}({})) return {{}};", operands.join(", ")));
    }

    pub(super) fn unit() -> Value {
        Value { code: "hipprim::Nothing()".into(), of: Type::Unit, may_change: false }
    }

    /// One whose type is still open: for branches to write, or that is never reached.
    pub(super) fn unwritten(&mut self) -> Value {
        let of = self.types.fresh(Class::Unknown);
        self.compute(of, "{}")
    }

    pub(super) fn expect(&mut self, found: &Type, wanted: &Type, at: &impl Spanned) -> Result<()> {
        if self.types.unify(found, wanted) {
            return Ok(());
        }
        let [found, wanted] = [found, wanted].map(|of| self.types.describe(of));
        refuse(at, format!("this is {found}, but must be {wanted}; convert numbers with `as`"))
    }

    pub(super) fn assign(&mut self, place: &Value, value: &Value, at: &impl Spanned) -> Result<()> {
        self.write(format!("{} = {};", place.code, value.code));
        self.expect(&value.of, &place.of, at)
    }

    pub(super) fn write_return(&mut self, value: &Value) -> Result<()> {
        self.write(format!("return {};", value.code));
        self.expect(&value.of, &self.result.clone(), &self.span.clone())
    }

    /// A variable that may change gets a copy, unless nothing else knows the value.
    fn declare(&mut self, name: String, mut value: Value, is_mutable: bool) {
        if is_mutable && self.unbound.as_ref() != Some(&value.code) {
            value = self.compute(value.of, value.code);
        }
        self.unbound = None;
        self.variables.push((name, Value { may_change: is_mutable, ..value }));
    }

    fn declare_self(&mut self, receiver: Option<&syn::Receiver>, given: Value) {
        self.borrowed_self =
            receiver.and_then(|own| own.reference.as_ref()).map(|_| given.code.clone());
        self.declare("self".into(), given, receiver.is_some_and(|own| own.mutability.is_some()));
    }

    pub(super) fn bind(&mut self, pattern: &Pat, value: Value) -> Result<()> {
        match pattern {
            Pat::Wild(_) => {}
            Pat::Type(typed) => {
                self.expect(&value.of, &self.items.read_type(&typed.ty, self.owner)?, typed)?;
                self.bind(&typed.pat, value)?;
            }
            Pat::Tuple(tuple) => self.bind_parts(tuple, value)?,
            Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
                let is_mutable = name.mutability.is_some() || value.may_change;
                self.declare(name_of(&name.ident), value, is_mutable);
            }
            _ => {
                return refuse(
                    pattern,
                    "this pattern is not supported; bind one name or a tuple of names, and read its fields or items",
                );
            }
        }
        Ok(())
    }

    fn local(&mut self, local: &Local) -> Result<()> {
        let value = match &local.init {
            Some(init) if init.diverge.is_some() => {
                return refuse(local, "`let else` is not supported; use `if`");
            }
            Some(init) => self.value(&init.expr)?,
            None => Value { may_change: true, ..self.unwritten() },
        };
        self.bind(&local.pat, value)
    }

    /// Its statements join those around it, as every name is unique. `cast_to` is as for `read`.
    pub(super) fn block(&mut self, block: &Block, cast_to: Option<&Type>) -> Result<Value> {
        let (outer, mut tail) = (self.variables.len(), None);
        for (place, statement) in block.stmts.iter().enumerate() {
            match statement {
                Stmt::Local(local) => self.local(local)?,
                Stmt::Expr(last, None) if place + 1 == block.stmts.len() => {
                    tail = Some(self.value_cast_to(last, cast_to)?)
                }
                Stmt::Expr(expression, _) => drop(self.value(expression)?),
                Stmt::Item(item) => {
                    return refuse(
                        item,
                        "items cannot lie within a function; move this up into the module",
                    );
                }
                Stmt::Macro(call) => {
                    return refuse(call, "macros are not supported; write out what it computes");
                }
            }
        }
        self.variables.truncate(outer);
        Ok(tail.unwrap_or_else(|| if self.diverges { self.unwritten() } else { Self::unit() }))
    }

    /// A copy, if later code could change what the expression names.
    pub(super) fn value(&mut self, expression: &Expr) -> Result<Value> {
        self.value_cast_to(expression, None)
    }

    pub(super) fn value_cast_to(
        &mut self,
        expression: &Expr,
        cast_to: Option<&Type>,
    ) -> Result<Value> {
        let value = self.read(expression, cast_to)?;
        Ok(if value.may_change { self.compute(value.of, value.code) } else { value })
    }

    pub(super) fn value_of(&mut self, expression: &Expr, wanted: &Type) -> Result<Value> {
        let value = self.value(expression)?;
        self.expect(&value.of, wanted, expression).map(|()| value)
    }
}
