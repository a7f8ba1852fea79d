//! Making tuples, and taking them apart.

use syn::spanned::Spanned;
use syn::{Expr, ExprTuple, PatTuple};

use super::Result;
use super::function::{Body, Value};
use super::inference::Class;
use super::types::Type;

/// The part of a tuple at `place`, which has the type `of`.
pub(super) fn part_of(whole: &Value, place: usize, of: &Type) -> Value {
    let code = format!("{}{}.first", whole.code, ".rest".repeat(place));
    Value { code, of: of.clone(), may_change: whole.may_change }
}

impl Body<'_> {
    pub(super) fn tuple(&mut self, tuple: &ExprTuple) -> Result<Value> {
        if tuple.elems.is_empty() {
            return Ok(Self::unit());
        }
        let parts = tuple.elems.iter().map(|part| self.value(part)).collect::<Result<Vec<_>>>()?;
        let of = Type::Tuple(parts.iter().map(|part| self.types.resolve(&part.of)).collect());
        self.check_size(&of, &tuple.span())?;
        let code =
            parts.iter().rfold("{}".to_owned(), |rest, part| format!("{{{}, {rest}}}", part.code));
        Ok(self.compute(of, code))
    }

    /// The parts of a value that must be a tuple of `len`.
    fn parts(&mut self, whole: &Value, len: usize, at: &impl Spanned) -> Result<Vec<Value>> {
        let types = Vec::from_iter((0..len).map(|_| self.types.fresh(Class::Unknown)));
        self.expect(&whole.of, &Type::Tuple(types.clone()), at)?;
        Ok(types.iter().enumerate().map(|(place, of)| part_of(whole, place, of)).collect())
    }

    pub(super) fn bind_parts(&mut self, pattern: &PatTuple, whole: Value) -> Result<()> {
        let parts = self.parts(&whole, pattern.elems.len(), pattern)?;
        pattern.elems.iter().zip(parts).try_for_each(|(own, part)| self.bind(own, part))
    }

    /// For `target = value`, where the target may be a tuple of places, as in `(a, b) = (b, a)`.
    pub(super) fn assign_to(
        &mut self,
        target: &Expr,
        value: &Value,
        at: &impl Spanned,
    ) -> Result<()> {
        match target {
            Expr::Infer(_) => Ok(()),
            Expr::Tuple(places) => {
                let parts = self.parts(value, places.elems.len(), places)?;
                places
                    .elems
                    .iter()
                    .zip(parts)
                    .try_for_each(|(own, part)| self.assign_to(own, &part, at))
            }
            _ => self.place(target).and_then(|place| self.assign(&place, value, at)),
        }
    }
}
