//! Works out the types of literals, and of what is made from them, as rustc does.

use super::types::{Integer, Type};

/// What is known of a type, which may be less than the type itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Integer,
    Float,
    Bool,
    Other,
    Unknown,
}

enum Variable {
    Open(Class),
    Settled(Type),
}

#[derive(Default)]
pub(super) struct Inference(Vec<Variable>);

impl Inference {
    pub(super) fn fresh(&mut self, class: Class) -> Type {
        self.0.push(Variable::Open(class));
        Type::Variable(self.0.len() - 1)
    }

    /// With all that is known filled in.
    pub(super) fn resolve(&self, of: &Type) -> Type {
        match of {
            Type::Variable(number) => match &self.0[*number] {
                Variable::Settled(settled) => self.resolve(settled),
                Variable::Open(_) => of.clone(),
            },
            other => other.with_parts(|part| self.resolve(part)),
        }
    }

    pub(super) fn class(&self, of: &Type) -> Class {
        match self.resolve(of) {
            Type::Variable(number) => match self.0[number] {
                Variable::Open(class) => class,
                Variable::Settled(_) => Class::Other,
            },
            Type::Integer(_) => Class::Integer,
            Type::Float(_) => Class::Float,
            Type::Bool => Class::Bool,
            _ => Class::Other,
        }
    }

    /// Makes them one type, if they can be.
    pub(super) fn unify(&mut self, a: &Type, b: &Type) -> bool {
        match (self.resolve(a), self.resolve(b)) {
            (a, b) if a == b => true,
            // The older variable stands for both, which keeps chains short.
            (Type::Variable(a), Type::Variable(b)) => {
                self.settle(a.max(b), &Type::Variable(a.min(b)))
                    || self.settle(a.min(b), &Type::Variable(a.max(b)))
            }
            (Type::Variable(open), other) | (other, Type::Variable(open)) => {
                self.settle(open, &other)
            }
            (a, b) => {
                let outline = |of: &Type| of.with_parts(|_| Type::Unit);
                outline(&a) == outline(&b)
                    && a.parts().iter().zip(b.parts()).all(|(a, b)| self.unify(a, b))
            }
        }
    }

    fn settle(&mut self, open: usize, other: &Type) -> bool {
        let own = self.class(&Type::Variable(open));
        let fits = !other.nested().contains(&&Type::Variable(open))
            && (own == Class::Unknown || own == self.class(other));
        if fits {
            self.0[open] = Variable::Settled(other.clone());
        }
        fits
    }

    /// Once a function has been read, what is still open takes Rust's default.
    pub(super) fn finish(&self, of: &Type) -> Type {
        match self.resolve(of) {
            open @ Type::Variable(_) => match self.class(&open) {
                Class::Integer => Type::Integer(Integer("i32")),
                Class::Float => Type::Float(64),
                _ => Type::Unit,
            },
            settled => settled.with_parts(|part| self.finish(part)),
        }
    }

    /// Names a type as an error message should.
    pub(super) fn describe(&self, of: &Type) -> String {
        match (self.resolve(of), self.class(of)) {
            (Type::Variable(_), Class::Integer) => "an integer".into(),
            (Type::Variable(_), Class::Float) => "a float".into(),
            (resolved, _) => format!("`{}`", resolved.in_rust()),
        }
    }
}
