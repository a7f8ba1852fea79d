//! One of a dependent's functors, in both languages.

use std::collections::BTreeMap;
use std::env;

use hipprim_config::description::{self, Origin, Role, Type};

use crate::error::{Error, Result};
use crate::kernel_set::KernelSet;
use crate::twins::{self, Measure};

/// The name of a type in each language.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) rust: String,
    pub(crate) cpp: String,
}

impl From<&str> for Name {
    fn from(in_both: &str) -> Self {
        Self { rust: in_both.into(), cpp: in_both.into() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Functor {
    pub(crate) role: Role,
    /// Whether the translator wrote it, so that its call can panic.
    pub(crate) is_rust: bool,
    pub(crate) name: Name,
    /// What it is for: one type, or a zip's two.
    pub(crate) items: Vec<Name>,
    /// An operator's or a map's.
    pub(crate) output: Option<Name>,
}

/// Empty if there is no back end to ask, as on docs.rs.
pub(crate) type Measures<'a> = BTreeMap<&'a Name, Measure>;

impl Functor {
    pub(crate) fn types(&self) -> impl Iterator<Item = &Name> {
        [&self.name].into_iter().chain(&self.items).chain(&self.output)
    }

    /// What a user's C++ call takes, and might cut short.
    pub(crate) fn operands(&self) -> Vec<&Name> {
        match (self.role, &self.output) {
            _ if self.is_rust => Vec::new(),
            (Role::Operator, Some(output)) => vec![output; 2],
            (Role::Comparator | Role::Equality, _) => vec![&self.items[0]; 2],
            _ => self.items.iter().collect(),
        }
    }

    pub(crate) fn kernel_set(&self, index: usize, measures: &Measures) -> Result<KernelSet> {
        let bytes = |name: &Name| measures.get(name).map_or(1, |measure| measure.size);
        let Self { role, name, items, output, is_rust } = self;
        if let Some(empty) = self.types().skip(1).find(|name| bytes(name) == 0) {
            return Err(Error::new(format!(
                "`{}` needs `{}` to hold something",
                name.rust, empty.rust
            )));
        }
        let (item, operand) = (&items[0], output.as_ref().unwrap_or(&items[0]));
        if *role == Role::Operator && bytes(operand) < bytes(item) {
            return Err(Error::new(format!(
                "`{}` needs `{}` to be at least as large as `{}`",
                name.rust, operand.rust, item.rust
            )));
        }
        twins::check_state(
            &name.rust,
            bytes(name),
            if *role == Role::Operator { bytes(operand) } else { 0 },
        )?;

        let raw =
            |name: &Name| Type { name: format!("hipprim::Raw<{}>", name.cpp), bytes: bytes(name) };
        let result = output.as_ref().map_or("bool".to_owned(), |output| raw(output).name);
        let wrapper = if matches!(role, Role::Map | Role::ZipMap | Role::Predicate) {
            "UserMap"
        } else {
            "UserFunctor"
        };
        let call = if *is_rust {
            format!("hipprim::rust::Reporting<{}>", name.cpp)
        } else {
            name.cpp.clone()
        };
        let fallible_name = is_rust.then(|| name.rust.clone());
        let functor = description::Functor {
            role: *role,
            origin: Origin::User,
            name: format!("hipprim::{wrapper}<{call}, {result}>"),
            item: raw(item),
            second_item: items.get(1).map(raw),
            operand: raw(operand),
            own_fold_bytes: None,
        };
        Ok(KernelSet {
            constant: format!("SET_{index}"),
            functor,
            fallible_name,
            // The tuner times maps too, but only our own comparators and operators.
            with_candidates: role.is_elementwise()
                && env::var_os("DEP_HIPPRIM_CANDIDATES").is_some(),
        })
    }

    /// Each role is named after its trait.
    pub(crate) fn rust_impl(&self, index: usize) -> String {
        let Self { role, name, items, output, .. } = self;
        let items = Vec::from_iter(items.iter().map(|item| item.rust.as_str())).join(", ");
        let output = output
            .as_ref()
            .map_or_else(String::new, |output| format!("    type Output = {};\n", output.rust));
        format!(
            "// SAFETY: the set was built for these types, and `of` demands that the functor is vouched for.\n\
             unsafe impl ::hipprim::{role:?}<{items}> for {} {{\n{output}    \
             fn binding(&self) -> ::hipprim::__private::Binding<'_> {{\n        \
             ::hipprim::__private::Binding::of(self, __hipprim::SET_{index})\n    }}\n}}\n",
            name.rust
        )
    }
}
