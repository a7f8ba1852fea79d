//! Branches, loops and jumps.

use std::mem;

use syn::{BinOp, Expr, ExprBinary, ExprForLoop, ExprIf, ExprMatch, Pat, RangeLimits};

use super::function::{Body, Value};
use super::inference::Class;
use super::items::name_of;
use super::types::{Type, U32};
use super::{Result, refuse};

impl Body<'_> {
    pub(super) fn control(&mut self, expression: &Expr) -> Result<Value> {
        let instead = match expression {
            Expr::If(branch) => return self.branch(branch),
            Expr::Match(choice) => return self.choose(choice),
            Expr::ForLoop(each) if each.label.is_none() => return self.for_loop(each),
            Expr::Return(exit) => {
                let value =
                    exit.expr.as_ref().map_or(Ok(Self::unit()), |value| self.value(value))?;
                return self.write_return(&value).map(|()| self.jump(""));
            }
            Expr::Break(exit) if self.loops > 0 && exit.label.is_none() && exit.expr.is_none() => {
                return Ok(self.jump("break;"));
            }
            Expr::Continue(next) if self.loops > 0 && next.label.is_none() => {
                return Ok(self.jump("continue;"));
            }
            Expr::While(_) | Expr::Loop(_) => {
                "a loop must be sure to end; write `for` over a range, with `break`"
            }
            Expr::ForLoop(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Block(_) => {
                "labels are not supported, and `break` needs a `for`; use a flag, or `return`"
            }
            Expr::Reference(_) => "references are not supported; pass and return values",
            Expr::Closure(_) => "closures are not supported; write a function in this module",
            Expr::Macro(_) => "macros are not supported; write out what it computes",
            Expr::Let(_) => "`if let` is not supported; use `match`",
            _ => "this expression is not supported; docs/rust-functors.md lists those that are",
        };
        refuse(expression, instead)
    }

    fn jump(&mut self, statement: &str) -> Value {
        self.write(statement);
        self.diverges = true;
        self.unwritten()
    }

    /// Writes `opening {`, what `inside` writes, and `}`. Returns whether that always jumps away.
    fn nested(
        &mut self,
        opening: &str,
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        let (variables, diverged) = (self.variables.len(), mem::take(&mut self.diverges));
        self.write(format!("{opening} {{"));
        inside(self)?;
        self.write("}");
        self.variables.truncate(variables);
        Ok(mem::replace(&mut self.diverges, diverged))
    }

    fn read_into(&mut self, result: &Value, expression: &Expr) -> Result<()> {
        let value = self.value(expression)?;
        self.assign(result, &value, expression)
    }

    pub(super) fn lazy_binary(&mut self, binary: &ExprBinary) -> Result<Value> {
        let first = self.value_of(&binary.left, &Type::Bool)?;
        let (result, negation) = (
            self.compute(Type::Bool, first.code),
            if let BinOp::Or(_) = binary.op { "!" } else { "" },
        );
        self.nested(&format!("if ({negation}{})", result.code), |body| {
            body.read_into(&result, &binary.right)
        })?;
        Ok(result)
    }

    fn branch(&mut self, branch: &ExprIf) -> Result<Value> {
        let (condition, result) = (self.value_of(&branch.cond, &Type::Bool)?, self.unwritten());
        let then_jumps = self.nested(&format!("if ({})", condition.code), |body| {
            let value = body.block(&branch.then_branch, None)?;
            body.assign(&result, &value, &branch.then_branch)
        })?;
        let else_jumps = self.nested("else", |body| match &branch.else_branch {
            Some((_, otherwise)) => body.read_into(&result, otherwise),
            None if body.types.unify(&result.of, &Type::Unit) => Ok(()),
            None => refuse(branch, "this `if` has a value, so it needs an `else`"),
        })?;
        self.diverges |= then_jumps && else_jumps;
        Ok(result)
    }

    fn choose(&mut self, choice: &ExprMatch) -> Result<Value> {
        let subject = self.value(&choice.expr)?;
        self.require(&subject, &[Class::Integer, Class::Float, Class::Bool], &choice.expr)?;
        let (result, is_open, mut all_jump) =
            (self.unwritten(), self.compute(Type::Bool, "true"), true);
        for arm in &choice.arms {
            self.nested(&format!("if ({})", is_open.code), |body| {
                let matches = body.test(&arm.pat, &subject)?;
                let is_taken = match &arm.guard {
                    Some((_, guard)) => body.guard(&matches, guard)?,
                    None => body.compute(Type::Bool, matches.join(" || ")),
                };
                all_jump &= body.nested(&format!("if ({})", is_taken.code), |body| {
                    body.write(format!("{} = false;", is_open.code));
                    body.read_into(&result, &arm.body)
                })?;
                Ok(())
            })?;
        }
        self.diverges |= all_jump;
        Ok(result)
    }

    /// Rust runs a guard once for each of its pattern's alternatives that matches, until it holds.
    fn guard(&mut self, matches: &[String], guard: &Expr) -> Result<Value> {
        let counts = Vec::from_iter(matches.iter().map(|own| format!("u32({own})")));
        let (tries, holds) =
            (self.compute(U32, counts.join(" + ")), self.compute(Type::Bool, "false"));
        // A loop would catch the guard's own `break` and `continue`.
        let again = self.new_name();
        self.nested(&format!("{again}: if ({})", tries.code), |body| {
            body.read_into(&holds, guard)?;
            if matches.len() > 1 {
                body.write(format!("if (!{} && --{}) goto {again};", holds.code, tries.code));
            }
            Ok(())
        })?;
        Ok(holds)
    }

    /// C++ for whether `subject` matches each of the pattern's alternatives. It also binds their name.
    fn test(&mut self, pattern: &Pat, subject: &Value) -> Result<Vec<String>> {
        let compare = |body: &mut Self, sign: &str, bound: &Expr| {
            Ok(format!("({} {sign} {})", subject.code, body.value_of(bound, &subject.of)?.code))
        };
        let equals_path = |body: &mut Self, path: syn::Path| {
            compare(body, "==", &Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path }))
        };
        let matches = match pattern {
            Pat::Lit(literal) => compare(self, "==", &Expr::Lit(literal.clone())),
            Pat::Path(path) if path.qself.is_none() => equals_path(self, path.path.clone()),
            Pat::Ident(name)
                if self.items.constant_named(&[name_of(&name.ident)], None).is_some() =>
            {
                equals_path(self, name.ident.clone().into())
            }
            Pat::Paren(inner) => return self.test(&inner.pat, subject),
            Pat::Range(range) => {
                let upper = if let RangeLimits::Closed(_) = range.limits { "<=" } else { "<" };
                let bounds = [(">=", &range.start), (upper, &range.end)]
                    .into_iter()
                    .filter_map(|(sign, bound)| Some(compare(self, sign, bound.as_ref()?)));
                Ok(bounds.chain([Ok("true".into())]).collect::<Result<Vec<_>>>()?.join(" && "))
            }
            Pat::Or(either) => {
                let cases = either.cases.iter().map(|case| self.test(case, subject));
                return Ok(cases.collect::<Result<Vec<_>>>()?.concat());
            }
            _ => self.bind(pattern, subject.clone()).map(|()| "true".into()),
        };
        Ok(vec![matches?])
    }

    fn for_loop(&mut self, each: &ExprForLoop) -> Result<Value> {
        let (mut source, mut is_reversed) = (&*each.expr, false);
        let range = loop {
            match source {
                Expr::Paren(inner) => source = &inner.expr,
                Expr::MethodCall(call) if call.method == "rev" => {
                    (source, is_reversed) = (&call.receiver, !is_reversed)
                }
                Expr::Range(range) => {
                    break range
                        .start
                        .as_ref()
                        .zip(range.end.as_ref())
                        .map(|ends| (ends, range.limits));
                }
                _ => break None,
            }
        };
        let Some(((begin, end), limits)) = range else {
            return refuse(
                &each.expr,
                "`for` needs a range with both ends; write `0..items.len()`, `a..=b` or `(a..b).rev()`",
            );
        };
        let begin = self.value(begin)?;
        let end = self.value_of(end, &begin.of)?;
        self.require(&begin, &[Class::Integer], &each.expr)?;
        let (counter, range, includes_end) =
            (self.cpp_type(&begin.of), self.new_name(), matches!(limits, RangeLimits::Closed(_)));
        self.loops += 1;
        self.nested(
            &format!(
                "for (rust::Range<{counter}> {range}({}, {}, {includes_end}); {range}.has_next;)",
                begin.code, end.code
            ),
            |body| {
                let item = body.compute(begin.of.clone(), format!("{range}.next({is_reversed})"));
                body.bind(&each.pat, item)?;
                body.block(&each.body, None).map(drop)
            },
        )?;
        self.loops -= 1;
        Ok(Self::unit())
    }
}
