//! Names, operators, fields and arrays.

use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprStruct, ExprUnary, UnOp};

use super::function::{Body, Callee, Value};
use super::inference::Class;
use super::items::{same_member, words};
use super::modules::MAX_DEPTH;
use super::tuples::part_of;
use super::types::{Integer, Type, USIZE};
use super::{Result, refuse};

const NUMBERS: &[Class] = &[Class::Integer, Class::Float];
const BITS: &[Class] = &[Class::Integer, Class::Bool];
const SCALARS: &[Class] = &[Class::Integer, Class::Float, Class::Bool];

enum Operation {
    /// A function of `rust_numbers.h`.
    Arithmetic(&'static str),
    Shift(&'static str),
    /// C++'s own operator.
    Bitwise(&'static str),
    Comparison(&'static str),
}

/// And whether it assigns. None for `&&` and `||`.
fn operation(operator: &BinOp) -> Option<(Operation, bool)> {
    use BinOp::*;
    let operation = match operator {
        Add(_) | AddAssign(_) => Operation::Arithmetic("add"),
        Sub(_) | SubAssign(_) => Operation::Arithmetic("sub"),
        Mul(_) | MulAssign(_) => Operation::Arithmetic("mul"),
        Div(_) | DivAssign(_) => Operation::Arithmetic("div"),
        Rem(_) | RemAssign(_) => Operation::Arithmetic("rem"),
        Shl(_) | ShlAssign(_) => Operation::Shift("shl"),
        Shr(_) | ShrAssign(_) => Operation::Shift("shr"),
        BitAnd(_) | BitAndAssign(_) => Operation::Bitwise("&"),
        BitOr(_) | BitOrAssign(_) => Operation::Bitwise("|"),
        BitXor(_) | BitXorAssign(_) => Operation::Bitwise("^"),
        Eq(_) => Operation::Comparison("=="),
        Ne(_) => Operation::Comparison("!="),
        Lt(_) => Operation::Comparison("<"),
        Le(_) => Operation::Comparison("<="),
        Gt(_) => Operation::Comparison(">"),
        Ge(_) => Operation::Comparison(">="),
        _ => return None,
    };
    let assigns = matches!(
        operator,
        AddAssign(_)
            | SubAssign(_)
            | MulAssign(_)
            | DivAssign(_)
            | RemAssign(_)
            | ShlAssign(_)
            | ShrAssign(_)
            | BitAndAssign(_)
            | BitOrAssign(_)
            | BitXorAssign(_)
    );
    Some((operation, assigns))
}

impl Body<'_> {
    /// The result may name a variable. `cast_to` is the type after an `as` that directly follows.
    pub(super) fn read(&mut self, expression: &Expr, cast_to: Option<&Type>) -> Result<Value> {
        self.span = expression.span();
        if self.depth == MAX_DEPTH {
            return refuse(
                &self.span,
                format!("expressions nest more than {MAX_DEPTH} deep; name a part with `let`"),
            );
        }
        self.depth += 1;
        let value = self.read_any(expression, cast_to)?;
        self.depth -= 1;
        Ok(value)
    }

    fn read_any(&mut self, expression: &Expr, cast_to: Option<&Type>) -> Result<Value> {
        match expression {
            Expr::Lit(literal) => self.literal(&literal.lit, false, cast_to),
            Expr::Path(path) if path.qself.is_none() => self.name(&path.path),
            Expr::Paren(inner) => self.read(&inner.expr, cast_to),
            Expr::Block(block) if block.label.is_none() => self.block(&block.block, cast_to),
            Expr::Unary(unary) => self.unary(unary, cast_to),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Cast(cast) => {
                self.cast(&cast.expr, self.items.read_type(&cast.ty, self.owner)?, true)
            }
            Expr::Assign(assignment) => {
                let value = self.value(&assignment.right)?;
                self.assign_to(&assignment.left, &value, &assignment.right).map(|()| Self::unit())
            }
            Expr::Field(field) => self.field(&field.base, &field.member),
            Expr::Index(index) => self.item(&index.expr, &index.index),
            Expr::Tuple(tuple) => self.tuple(tuple),
            Expr::Array(array) => self.array(array),
            Expr::Repeat(repeat) => self.repeat(repeat),
            Expr::Struct(literal) => self.new_struct(literal),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            other => self.control(other),
        }
    }

    pub(super) fn name(&mut self, path: &syn::Path) -> Result<Value> {
        let words = words(path);
        if let Some((_, value)) =
            self.variables.iter().rfind(|(name, _)| words[..] == [name.as_str()])
        {
            return Ok(value.clone());
        }
        if let Some(place) = self.items.constant_named(&words, self.owner) {
            let constant = &self.items.constants[place];
            let of = self.items.read_type(constant.written_type, constant.owner)?;
            return Ok(self.call_own(Callee::Constant(place), &[], of));
        }
        match self.items.type_named(&words, self.owner) {
            Some(unit @ Type::Struct(place, _)) if self.items.structs[place].fields.is_empty() => {
                Ok(self.compute(unit, "{}"))
            }
            _ => self.number_constant(&words).map_or_else(
                || {
                    refuse(
                        path,
                        format!(
                            "`{}` is not a variable, or a constant of this module; define it here",
                            words.join("::")
                        ),
                    )
                },
                Ok,
            ),
        }
    }

    pub(super) fn place(&mut self, expression: &Expr) -> Result<Value> {
        let place = self.read(expression, None)?;
        if place.may_change {
            Ok(place)
        } else {
            refuse(expression, "this cannot be assigned to; declare it with `let mut`")
        }
    }

    pub(super) fn require(
        &self,
        value: &Value,
        classes: &[Class],
        at: &impl Spanned,
    ) -> Result<()> {
        match self.types.class(&value.of) {
            class if classes.contains(&class) => Ok(()),
            Class::Unknown => refuse(at, "this type is not known yet; write it after the `let`"),
            _ => refuse(
                at,
                format!(
                    "{} cannot be used here; work on numbers, such as its fields, its items or its `to_f32()`",
                    self.types.describe(&value.of)
                ),
            ),
        }
    }

    fn unary(&mut self, unary: &ExprUnary, cast_to: Option<&Type>) -> Result<Value> {
        let (function, classes) = match (&unary.op, &*unary.expr) {
            (UnOp::Neg(_), Expr::Lit(literal)) if !matches!(literal.lit, syn::Lit::Bool(_)) => {
                return self.literal(&literal.lit, true, cast_to);
            }
            (UnOp::Neg(_), _) => ("neg", NUMBERS),
            (UnOp::Not(_), _) => ("invert", BITS),
            _ => return refuse(unary, "there are no references to follow; pass values"),
        };
        let operand = self.value_cast_to(&unary.expr, cast_to)?;
        self.require(&operand, classes, unary)?;
        Ok(self.compute(operand.of, format!("rust::{function}({})", operand.code)))
    }

    fn binary(&mut self, binary: &ExprBinary) -> Result<Value> {
        let Some((operation, assigns)) = operation(&binary.op) else {
            return self.lazy_binary(binary);
        };
        // An assignment works out its right side first.
        let (a, b) = if assigns {
            let b = self.value(&binary.right)?;
            (self.place(&binary.left)?, b)
        } else {
            (self.value(&binary.left)?, self.value(&binary.right)?)
        };
        let (classes, of, code) = match operation {
            Operation::Arithmetic(name) => {
                (NUMBERS, &a.of, format!("rust::{name}({}, {})", a.code, b.code))
            }
            Operation::Shift(name) => {
                (&NUMBERS[..1], &a.of, format!("rust::{name}({}, {})", a.code, b.code))
            }
            Operation::Bitwise(sign) => (BITS, &a.of, format!("{} {sign} {}", a.code, b.code)),
            Operation::Comparison(sign) => {
                (SCALARS, &Type::Bool, format!("{} {sign} {}", a.code, b.code))
            }
        };
        self.require(&a, classes, &binary.left)?;
        self.require(&b, classes, &binary.right)?;
        if !matches!(operation, Operation::Shift(_)) {
            self.expect(&b.of, &a.of, &binary.right)?;
        }
        if let Operation::Arithmetic("div" | "rem") = operation {
            self.check_panic("division", &[a.code.as_str(), &b.code]);
        }
        let result = self.compute(of.clone(), code);
        if assigns { self.assign(&a, &result, binary).map(|()| Self::unit()) } else { Ok(result) }
    }

    pub(super) fn cast(&mut self, from: &Expr, to: Type, is_as: bool) -> Result<Value> {
        let value = self.value_cast_to(from, is_as.then_some(&to))?;
        self.require(&value, SCALARS, from)?;
        // These come from no other type of their class, which settles a literal's type for rustc.
        if !is_as && matches!(to, Type::Integer(Integer("u8" | "i8")) | Type::Float(32)) {
            self.types.unify(&value.of, &to);
        }
        if !NUMBERS.contains(&self.types.class(&to)) {
            return refuse(from, "only numbers can be cast to; for a `bool`, write `!= 0`");
        }
        let code = format!("rust::as<{}>({})", to.in_cpp(), value.code);
        Ok(self.compute(to, code))
    }

    /// A field's place in its struct, and its type.
    fn member(&self, of: &Type, member: &syn::Member) -> Result<(usize, Type)> {
        if let Type::Struct(place, _) = self.types.resolve(of) {
            let fields = &self.items.structs[place].fields;
            if let Some(number) = fields.iter().position(|(own, _)| same_member(own, member)) {
                return Ok((number, fields[number].1.clone()));
            }
        }
        refuse(member, format!("{} has no such field; check its name", self.types.describe(of)))
    }

    fn field(&mut self, base: &Expr, member: &syn::Member) -> Result<Value> {
        let whole = self.read(base, None)?;
        if let (Type::Tuple(parts), syn::Member::Unnamed(place)) =
            (self.types.resolve(&whole.of), member)
            && let Some(of) = parts.get(place.index as usize)
        {
            return Ok(part_of(&whole, place.index as usize, of));
        }
        let (number, of) = self.member(&whole.of, member)?;
        Ok(Value { code: format!("{}.field{number}", whole.code), of, ..whole })
    }

    fn item(&mut self, base: &Expr, index: &Expr) -> Result<Value> {
        let array = self.read(base, None)?;
        let (item, len, may_change) = match self.types.resolve(&array.of) {
            Type::Array(item, len) => (item, len.to_string(), array.may_change),
            Type::Table(item) => (item, format!("{}.len", array.code), false),
            other => {
                let of = self.types.describe(&other);
                return refuse(base, format!("{of} cannot be indexed; only arrays and tables can"));
            }
        };
        let index = self.value_of(index, &USIZE)?;
        self.check_panic("indexing", &[index.code.as_str(), &len]);
        let item =
            Value { code: format!("{}.items[{}]", array.code, index.code), of: *item, may_change };
        // A variable may come to name another table, and a table's item can never be assigned to.
        Ok(if array.may_change && !may_change { self.compute(item.of, item.code) } else { item })
    }

    fn new_array(&mut self, item: Type, len: usize, code: String) -> Result<Value> {
        let of = Type::Array(Box::new(self.types.resolve(&item)), len);
        self.check_size(&of, &self.span).map(|()| self.compute(of, code))
    }

    fn array(&mut self, array: &syn::ExprArray) -> Result<Value> {
        if array.elems.is_empty() {
            return refuse(array, "an array cannot be empty; give it an item");
        }
        let item = self.types.fresh(Class::Unknown);
        let items = array
            .elems
            .iter()
            .map(|own| Ok(self.value_of(own, &item)?.code))
            .collect::<Result<Vec<_>>>()?;
        self.new_array(item, items.len(), format!("{{{{{}}}}}", items.join(", ")))
    }

    fn repeat(&mut self, repeat: &syn::ExprRepeat) -> Result<Value> {
        let item = self.value(&repeat.expr)?;
        let array =
            self.new_array(item.of, self.items.array_len(&repeat.len, self.owner)?, "{}".into())?;
        self.write(format!("for (auto& item : {}.items) item = {};", array.code, item.code));
        Ok(array)
    }

    fn new_struct(&mut self, literal: &ExprStruct) -> Result<Value> {
        let Some(of @ Type::Struct(..)) = self.items.type_named(&words(&literal.path), self.owner)
        else {
            return refuse(&literal.path, "this is not a struct of this module; define it here");
        };
        let mut fields = Vec::new();
        for field in &literal.fields {
            let (number, field_type) = self.member(&of, &field.member)?;
            fields.push((number, self.value_of(&field.expr, &field_type)?));
        }
        let rest = literal.rest.as_ref().map(|rest| self.value_of(rest, &of)).transpose()?;
        let whole = self.compute(of, rest.map_or("{}".into(), |rest| rest.code));
        fields.iter().for_each(|(number, value)| {
            self.write(format!("{}.field{number} = {};", whole.code, value.code))
        });
        Ok(whole)
    }
}
