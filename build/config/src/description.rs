//! How a description tells the build which kernels it needs.

use std::fmt::Display;

use crate::arch::Arch;
use crate::check::ConfigError;
use crate::config::{Config, Sizes};
use crate::erased::AnyConfig;
use crate::shape::{Shape, Tiled};
use crate::table::Table;

/// All that the build knows of one group of kernels.
pub struct Description {
    /// Its folder in `hip/hipprim/kernels`.
    pub folder: &'static str,
    /// The types of config that it declares.
    pub configs: &'static [AnyConfig],
    /// Its kernels for one functor. There are none if it has no use for the functor's role.
    pub instances: fn(&Functor, &Target) -> Result<Vec<Instance>, Unfit>,
}

/// What a functor does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Comparator,
    Equality,
    Operator,
    Map,
    Predicate,
    /// Stands for the selection of a map's results.
    Selection,
    /// Stands for `argmin` and `argmax` of a map's results.
    Arg,
    /// Stands for the kernels that take no functor.
    None,
}

impl Role {
    /// Whether a functor sees only an item or two at a time, and so needs few kernels.
    pub fn is_elementwise(self) -> bool {
        !matches!(self, Self::Comparator | Self::Operator)
    }
}

/// Whose a functor is, which decides the kernels that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A user wrote it.
    User,
    /// It is one of ours, for numbers.
    BuiltIn,
    /// It is our order of strings. Its keys only stand for rows, so each travels with an index.
    Strings,
    /// Its items are the results of a map.
    Mapped,
}

/// A C++ type and its size.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Type {
    pub name: String,
    pub bytes: usize,
}

/// A functor as the kernels see it.
#[allow(missing_docs)]
pub struct Functor {
    pub role: Role,
    pub origin: Origin,
    /// Its C++ type.
    pub name: String,
    /// The items that it is for.
    pub item: Type,
    /// The sizes of the items in the columns of a map or a predicate. Its own results are its items.
    pub column_bytes: Vec<usize>,
    /// What an operator gives. For other roles it is the item.
    pub operand: Type,
    /// The size of a partial result, for a built-in operator that has its own way to combine: in a
    /// wider type than its output, or as a sum of floats that never steps down.
    pub own_fold_bytes: Option<usize>,
}

/// What kernels are being built for.
#[allow(missing_docs)]
pub struct Target<'a> {
    pub arch: &'a Arch,
    pub table: &'a Table,
    /// Whether to add the shapes that the tuner tries.
    pub with_candidates: bool,
}

/// One instantiation of a kernel.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Instance {
    pub shape: Shape,
    /// Those of its C++ template, if it is one.
    pub arguments: Vec<String>,
    /// A close upper bound. The C++ build fails if it is ever too low.
    pub lds_bytes: usize,
}

/// A functor's types are too large for an algorithm.
#[derive(Debug, thiserror::Error)]
#[error("no {section} config fits {}-byte keys and {}-byte values: {cause}", sizes.key, sizes.value)]
pub struct Unfit {
    section: &'static str,
    sizes: Sizes,
    cause: ConfigError,
}

impl Target<'_> {
    /// Every config that a call with these sizes may ask for.
    pub(crate) fn configs<C: Config>(&self, sizes: Sizes) -> Result<Vec<C>, Unfit> {
        let mut configs = self.table.built_configs::<C>(self.arch, sizes);
        if self.with_candidates {
            configs.extend(C::candidates(self.arch, sizes));
        }
        let unfit = |cause| Unfit { section: C::SECTION, sizes, cause };
        configs.iter().try_for_each(|config| config.check(self.arch, sizes)).map_err(unfit)?;
        Ok(configs)
    }

    /// The instance that `make` gives for each of those configs.
    pub(crate) fn for_each<C: Config>(
        &self,
        sizes: Sizes,
        make: impl Fn(C) -> Instance,
    ) -> Result<Vec<Instance>, Unfit> {
        Ok(self.configs(sizes)?.into_iter().map(make).collect())
    }

    /// The instances of elementwise kernels, in every shape that a call may ask for.
    pub(crate) fn elementwise<C: Config>(
        &self,
        kernels: &[Tiled<C>],
        types: &[&dyn Display],
    ) -> Result<Vec<Instance>, Unfit> {
        let configs = self.configs::<C>(Sizes::NONE)?;
        let shapes = kernels.iter().flat_map(|kernel| configs.iter().map(|own| kernel.shape(own)));
        Ok(shapes.map(|shape| Instance::elementwise(shape, types)).collect())
    }
}

impl Instance {
    /// For a template that takes `types`, and then the `Elementwise` of `hip/hipprim/grid/map.h`.
    fn elementwise(shape: Shape, types: &[&dyn Display]) -> Self {
        let [threads, items, ..] = shape.numbers;
        Self::new(shape, &[types, &[&format!("hipprim::Elementwise<{threads}, {items}>")]].concat())
    }

    /// An instance that uses no LDS. Its empty struct still has a byte.
    pub(crate) fn new(shape: Shape, arguments: &[&dyn Display]) -> Self {
        Self { shape, arguments: arguments.iter().map(ToString::to_string).collect(), lds_bytes: 1 }
    }

    /// The same for a template that takes `types`, and then its threads and the items of each.
    pub(crate) fn of_shape(shape: Shape, types: &[&dyn Display]) -> Self {
        let [threads, items, ..] = &shape.numbers;
        Self::new(shape, &[types, &[threads, items]].concat())
    }

    pub(crate) fn with_lds(self, lds_bytes: usize) -> Self {
        Self { lds_bytes, ..self }
    }

    /// As C++ names it, within our namespace.
    pub fn cpp_type(&self) -> String {
        match self.arguments.join(", ").as_str() {
            "" => self.shape.kernel.to_owned(),
            arguments => format!("{}<{arguments}>", self.shape.kernel),
        }
    }
}

impl Functor {
    /// A functor whose items and results are all of one type.
    pub fn new(role: Role, origin: Origin, name: String, item: Type) -> Self {
        let operand = item.clone();
        Self { role, origin, name, item, column_bytes: Vec::new(), operand, own_fold_bytes: None }
    }

    /// The size of value that an operator's shapes are chosen for. A fold of up to four bytes takes
    /// one register, just as a narrower output does.
    pub(crate) fn held_bytes(&self) -> usize {
        self.own_fold_bytes.filter(|&bytes| bytes > 4).unwrap_or(self.operand.bytes)
    }

    /// Whether it is the order of unsigned integers. Kernels that see only a number's bits belong to that.
    pub(crate) fn orders_bits(&self) -> bool {
        self.name == "hipprim::IntegerOrder"
    }

    /// The instances of kernels that take no functor and are not templates.
    pub(crate) fn if_none(&self, shapes: &[Shape]) -> Vec<Instance> {
        let shapes = shapes.iter().filter(|_| self.role == Role::None);
        shapes.map(|&shape| Instance::new(shape, &[])).collect()
    }
}
