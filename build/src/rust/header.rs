//! Writes a module's C++, with each item after those that it needs.

use hipprim_config::description::Role;
use proc_macro2::Group;
use syn::spanned::Spanned;

use super::function::{Body, Callee};
use super::items::{Items, MAX_BYTES, check_attributes};
use super::lookalikes::UnlessOrd;
use super::modules::{MAX_DEPTH, variable_for};
use super::signatures::{self, Function};
use super::types::{Type, U8};
use super::unit_structs::add_unit_structs;
use super::{Result, Translation, refuse};
use crate::functor::{Functor, Name, Parameter};

/// The code names values that nothing reads, and goes on after a `return`, of which nobody need hear.
const PREAMBLE: &str = "#pragma GCC system_header
#if defined(__NVCC__)
#pragma nv_diag_suppress 68, 111, 128, 177, 186, 514, 550, 940
#endif
#include <hipprim/thread/rust_panics.h>
#include <hipprim/thread/rust_values.h>

namespace rust = hipprim::rust;
";

/// An AMD GPU gives a thread just under 128 KiB of stack, and the kernel needs some of it.
const MAX_STACK_BYTES: usize = 120 << 10;

/// In bytes, as `repr(C)` and C++ both have it.
#[derive(Clone, Copy)]
struct Layout {
    size: usize,
    align: usize,
}

struct Header<'a> {
    items: &'a Items<'a>,
    functions: &'a [Function<'a>],
    text: String,
    /// Of the structs that have been written.
    layouts: Vec<Option<Layout>>,
    /// The functions written so far. Each has the bytes of its frame, with those of its deepest
    /// calls.
    written: Vec<(Callee, usize)>,
    unless_ord: Vec<UnlessOrd>,
}

pub(super) fn translate(module: &Group) -> Result<Translation> {
    let mut file: syn::File = syn::parse2(module.stream())?;
    add_unit_structs(&mut file.items);
    check_attributes(&file)?;
    let mut items = Items::collect(&file.items)?;
    let functions = signatures::collect(&file.items, &mut items)?;
    let layouts = vec![None; items.structs.len()];
    let mut header = Header {
        items: &items,
        functions: &functions,
        text: PREAMBLE.into(),
        layouts,
        written: Vec::new(),
        unless_ord: Vec::new(),
    };
    for place in 0..items.structs.len() {
        header.write_struct(place, 0)?;
    }
    for callee in (0..items.constants.len())
        .map(Callee::Constant)
        .chain((0..functions.len()).map(Callee::Function))
    {
        header.write_callee(callee, 0)?;
    }
    let mut functors = Vec::new();
    for (place, function) in functions.iter().enumerate() {
        if let (Some(role), Some(owner)) = (function.role, function.owner) {
            functors.push(header.write_functor(place, role, owner)?);
        }
    }
    if functors.is_empty() {
        return refuse(
            &module.span_open(),
            "this module has no functor; mark a method with `#[comparator]`, `#[equality]`, `#[operator]`, `#[predicate]` or `#[map]`",
        );
    }
    let structs = items.structs.iter().map(|own| own.item.ident.to_string()).collect();
    Ok(Translation {
        fingerprint: variable_for(&module.stream()),
        header: header.text,
        functors,
        structs,
        unless_ord: header.unless_ord,
    })
}

impl Header<'_> {
    /// For a type that lies in a struct or in device memory, and so must be valid for all bits.
    fn stored(&mut self, stored: &Type, at: &impl Spanned, depth: usize) -> Result<Layout> {
        let number = |bits: u32| Layout { size: bits as usize / 8, align: bits as usize / 8 };
        let layout = match stored {
            Type::Integer(integer) => number(integer.bits()),
            Type::Float(bits) => number(*bits),
            Type::Half(_) => number(16),
            Type::Array(item, len) => {
                self.stored(item, at, depth).map(|item| Layout { size: item.size * len, ..item })?
            }
            Type::Struct(place, _) => self.write_struct(*place, depth + 1)?,
            Type::Tuple(_) | Type::Option(_) | Type::Table(_) => {
                return refuse(
                    at,
                    format!(
                        "`{}` cannot lie in a GPU's memory; use a struct or an array",
                        stored.in_rust()
                    ),
                );
            }
            _ => {
                return refuse(
                    at,
                    format!(
                        "`{}` cannot lie in memory that a GPU writes; use a `u8`, with `as u8` and `!= 0`",
                        stored.in_rust()
                    ),
                );
            }
        };
        if !(1..=MAX_BYTES).contains(&layout.size) {
            return refuse(
                at,
                format!(
                    "`{}` has {} bytes; fields and items must have from 1 to {MAX_BYTES}",
                    stored.in_rust(),
                    layout.size
                ),
            );
        }
        Ok(layout)
    }

    fn write_struct(&mut self, place: usize, depth: usize) -> Result<Layout> {
        if let Some(layout) = self.layouts[place] {
            return Ok(layout);
        }
        let (item, fields) = (self.items.structs[place].item, &self.items.structs[place].fields);
        if depth > MAX_DEPTH {
            return refuse(
                &item.ident,
                format!(
                    "`{}` holds itself, or structs nest more than {MAX_DEPTH} deep; flatten it",
                    item.ident
                ),
            );
        }
        let (mut whole, mut text) = (Layout { size: 0, align: 1 }, String::new());
        let padding = |size: usize, align: usize| size.next_multiple_of(align) - size;
        for (number, ((_, field_type), written)) in fields.iter().zip(&item.fields).enumerate() {
            let field = self.stored(field_type, written, depth)?;
            if let gap @ 1.. = padding(whole.size, field.align) {
                return refuse(
                    written,
                    format!(
                        "`{}` has {gap} bytes of padding before this field; put larger fields first, or fill the gap with a `[u8; {gap}]`",
                        item.ident
                    ),
                );
            }
            whole = Layout { size: whole.size + field.size, align: whole.align.max(field.align) };
            text += &format!("    {} field{number};\n", field_type.in_cpp());
        }
        if let gap @ 1.. = padding(whole.size, whole.align) {
            return refuse(
                &item.ident,
                format!(
                    "`{}` has {gap} bytes of padding at its end; add a field of `[u8; {gap}]`",
                    item.ident
                ),
            );
        }
        if whole.size > MAX_BYTES {
            return refuse(
                &item.ident,
                format!("`{}` has {} bytes; make it at most {MAX_BYTES}", item.ident, whole.size),
            );
        }
        self.text += &format!("\nstruct Struct{place} {{\n{text}}};\n");
        Ok(*self.layouts[place].insert(whole))
    }

    /// Returns the bytes of stack that a call of it may take.
    fn write_callee(&mut self, callee: Callee, depth: usize) -> Result<usize> {
        if let Some(&(_, stack_bytes)) = self.written.iter().find(|(known, _)| *known == callee) {
            return Ok(stack_bytes);
        }
        let sizes: Vec<usize> = self.layouts.iter().flatten().map(|layout| layout.size).collect();
        let function = Body::translate(self.items, self.functions, &sizes, callee)?;
        let mut stack_bytes = function.frame_bytes;
        for (needed, at) in function.calls {
            if depth >= MAX_DEPTH {
                return refuse(
                    &at,
                    format!(
                        "calls recurse, or nest more than {MAX_DEPTH} deep; write a `for` loop"
                    ),
                );
            }
            stack_bytes =
                stack_bytes.max(function.frame_bytes + self.write_callee(needed, depth + 1)?);
        }
        if stack_bytes > MAX_STACK_BYTES {
            return refuse(
                &function.name_span,
                format!(
                    "the arrays and structs of this function and its calls, copies included, take {stack_bytes} bytes; keep them to {MAX_STACK_BYTES}, by using fewer or smaller ones"
                ),
            );
        }
        self.text += &function.text;
        self.unless_ord.extend(function.unless_ord);
        self.written.push((callee, stack_bytes));
        Ok(stack_bytes)
    }

    /// A struct may be several kinds of functor, so each is a C++ type of its own.
    fn write_functor(&mut self, place: usize, role: Role, owner: usize) -> Result<Functor> {
        let Function { signature, parameters, result, into, .. } = &self.functions[place];
        let (gives_items, has_columns) = (
            matches!(role, Role::Operator | Role::Map),
            matches!(role, Role::Map | Role::Predicate),
        );
        // A flag lies in memory as a byte, which C++ converts.
        let operands = Vec::from_iter(parameters[1..].iter().map(|(_, operand)| match operand {
            Type::Bool if has_columns => &U8,
            other => other,
        }));
        let item_of = |operand: &Type| match operand {
            Type::Table(item) if has_columns => (**item).clone(),
            other => other.clone(),
        };
        for item in
            operands.iter().map(|own| item_of(own)).chain(gives_items.then(|| result.clone()))
        {
            self.stored(&item, signature, 0)?;
        }
        let (state, own) = if self.items.structs[owner].fields.is_empty() {
            (String::new(), "{}")
        } else {
            (format!("    Struct{owner} state;\n"), "state")
        };
        let (mut declared, mut passed) =
            (vec!["rust::Panic& panic".to_owned()], vec!["panic".to_owned(), own.to_owned()]);
        for (number, operand) in operands.iter().enumerate() {
            declared.push(format!("const {}& operand{number}", operand.in_cpp()));
            passed.push(format!("operand{number}"));
        }
        self.text += &format!(
            "\nstruct Functor{place} {{\n{state}    HIPPRIM_FN {} operator()({}) const {{ return {}({}); }}\n}};\n",
            result.in_cpp(),
            declared.join(", "),
            Callee::Function(place).name(),
            passed.join(", "),
        );
        let name = |of: &Type| Name { rust: of.in_rust(), cpp: of.in_cpp() };
        Ok(Functor {
            role,
            is_rust: true,
            name: Name { cpp: format!("Functor{place}"), ..name(&parameters[0].1) },
            parameters: operands
                .iter()
                .take(if has_columns { usize::MAX } else { 1 })
                .map(|own| Parameter {
                    item: name(&item_of(own)),
                    is_table: matches!(own, Type::Table(_)),
                })
                .collect(),
            into: into.clone(),
            output: gives_items.then(|| name(result)),
        })
    }
}
