//! One of a dependent's functors, in both languages.

use std::collections::BTreeMap;
use std::env;

use hipprim_config::description::{self, Origin, Role, Type};

use crate::error::{Error, Result};
use crate::kernel_set::KernelSet;
use crate::twins::{self, Measure};

/// The most parameters of a map or a predicate.
pub(crate) const MOST_PARAMETERS: usize = 12;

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
pub(crate) struct Parameter {
    pub(crate) item: Name,
    /// Whether it takes a whole array of such items.
    pub(crate) is_table: bool,
}

impl Parameter {
    fn in_rust(&self) -> String {
        if self.is_table {
            format!("&'static [{}]", self.item.rust)
        } else {
            self.item.rust.clone()
        }
    }

    pub(crate) fn in_cpp(&self) -> String {
        if self.is_table {
            format!("hipprim::Table<{}>", self.item.cpp)
        } else {
            self.item.cpp.clone()
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Functor {
    pub(crate) role: Role,
    /// Whether the translator wrote it, so that its call can panic.
    pub(crate) is_rust: bool,
    pub(crate) name: Name,
    /// Those of a map or a predicate. The other kinds have only the type that they are for.
    pub(crate) parameters: Vec<Parameter>,
    /// An operator's or a map's.
    pub(crate) output: Option<Name>,
    /// The operators and calls that may read the results of a map or a predicate.
    pub(crate) into: Vec<String>,
}

/// Empty if there is no back end to ask, as on docs.rs.
pub(crate) type Measures<'a> = BTreeMap<&'a Name, Measure>;

fn raw(name: &Name, measures: &Measures) -> Type {
    let bytes = measures.get(name).map_or(1, |measure| measure.size);
    Type { name: format!("hipprim::Raw<{}>", name.cpp), bytes }
}

impl Functor {
    pub(crate) fn types(&self) -> impl Iterator<Item = &Name> {
        [&self.name]
            .into_iter()
            .chain(self.parameters.iter().map(|own| &own.item))
            .chain(&self.output)
    }

    fn is_over_columns(&self) -> bool {
        matches!(self.role, Role::Map | Role::Predicate)
    }

    /// What a user's C++ call takes, and might cut short.
    pub(crate) fn operands(&self) -> Vec<Parameter> {
        match (self.role, &self.output) {
            _ if self.is_rust => Vec::new(),
            (Role::Operator, Some(output)) => {
                vec![Parameter { item: output.clone(), is_table: false }; 2]
            }
            (Role::Comparator | Role::Equality, _) => vec![self.parameters[0].clone(); 2],
            _ => self.parameters.clone(),
        }
    }

    /// Refuses parameters that no call could be given.
    pub(crate) fn check_parameters(&self) -> Result<()> {
        if self.parameters.len() <= MOST_PARAMETERS
            && self.parameters.iter().any(|own| !own.is_table)
        {
            return Ok(());
        }
        Err(Error::new(format!(
            "`{}` needs from 1 to {MOST_PARAMETERS} parameters, and at least one that is not a table",
            self.name.rust
        )))
    }

    /// Its C++ type, wrapped as the kernels call it.
    fn wrapped(&self, measures: &Measures) -> String {
        let result =
            self.output.as_ref().map_or("bool".to_owned(), |output| raw(output, measures).name);
        let wrapper = if self.is_over_columns() { "UserMap" } else { "UserFunctor" };
        let call = if self.is_rust {
            format!("hipprim::rust::Reporting<{}>", self.name.cpp)
        } else {
            self.name.cpp.clone()
        };
        format!("hipprim::{wrapper}<{call}, {result}>")
    }

    /// The type of the results of a map or a predicate.
    pub(crate) fn results(&self, measures: &Measures) -> Type {
        self.output
            .as_ref()
            .map_or(Type { name: "u8".into(), bytes: 1 }, |output| raw(output, measures))
    }

    /// A map or a predicate as a kernel's input, whose results that kernel takes for items of `item`.
    pub(crate) fn as_input(&self, item: &Type, measures: &Measures) -> Type {
        let parameter = |own: &Parameter| {
            if own.is_table { own.in_cpp() } else { raw(&own.item, measures).name }
        };
        let parameters = Vec::from_iter(self.parameters.iter().map(parameter)).join(", ");
        let name =
            format!("hipprim::Mapped<{}, {}, {parameters}>", item.name, self.wrapped(measures));
        Type { name, bytes: item.bytes }
    }

    pub(crate) fn kernel_set(&self, index: usize, measures: &Measures) -> Result<KernelSet> {
        let bytes = |name: &Name| raw(name, measures).bytes;
        let Self { role, name, parameters, output, is_rust, .. } = self;
        if let Some(empty) = self.types().skip(1).find(|name| bytes(name) == 0) {
            return Err(Error::new(format!(
                "`{}` needs `{}` to hold something",
                name.rust, empty.rust
            )));
        }
        let item = &parameters[0].item;
        let operand = output.as_ref().unwrap_or(item);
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

        let of =
            |item| description::Functor::new(*role, Origin::User, self.wrapped(measures), item);
        let functor = if self.is_over_columns() {
            let columns = parameters.iter().filter(|own| !own.is_table);
            let column_bytes = columns.map(|own| bytes(&own.item)).collect();
            description::Functor {
                column_bytes,
                ..of(self.as_input(&self.results(measures), measures))
            }
        } else {
            description::Functor { operand: raw(operand, measures), ..of(raw(item, measures)) }
        };
        let may_fail = *is_rust || parameters.iter().any(|own| own.is_table);
        Ok(KernelSet {
            constant: format!("SET_{index}"),
            functor,
            fallible_name: may_fail.then(|| name.rust.clone()),
            // The tuner times maps too, but only our own comparators and operators.
            with_candidates: role.is_elementwise()
                && env::var_os("DEP_HIPPRIM_CANDIDATES").is_some(),
        })
    }

    /// The parameters of a map or a predicate as one tuple, and then whether it is a predicate.
    pub(crate) fn signature(&self) -> String {
        let parameters: String = self.parameters.iter().map(|own| own.in_rust() + ", ").collect();
        format!("({parameters}), {}", self.role == Role::Predicate)
    }

    pub(crate) fn rust_impls(&self, index: usize) -> String {
        let implement = |of_trait: String, output: Option<&str>| {
            let output =
                output.map_or_else(String::new, |output| format!("    type Output = {output};\n"));
            format!(
                "// SAFETY: the set was built for these types, and `of` demands that the functor is vouched for.\n\
                 unsafe impl ::hipprim::{of_trait} for {} {{\n{output}    \
                 fn binding(&self) -> ::hipprim::__private::Binding<'_> {{\n        \
                 ::hipprim::__private::Binding::of(self, __hipprim::SET_{index})\n    }}\n}}\n",
                self.name.rust
            )
        };
        let output = self.output.as_ref().map(|output| output.rust.as_str());
        let of_items = match (self.role, &self.parameters[..]) {
            (_, all) if all.iter().any(|own| own.is_table) => None,
            // Each of these roles is named after its trait.
            (role, [one]) => Some(format!("{role:?}<{}>", one.item.rust)),
            (Role::Map, [a, b]) => Some(format!("ZipMap<{}, {}>", a.item.rust, b.item.rust)),
            _ => None,
        };
        let of_columns = self
            .is_over_columns()
            .then(|| implement(format!("ColumnMap<{}>", self.signature()), output.or(Some("u8"))));
        of_items.map(|own| implement(own, output)).into_iter().chain(of_columns).collect()
    }
}
