//! What a dependent's build script calls.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hipprim_config::description::Role;

use crate::error::{Error, Result};
use crate::functor::{Functor, Parameter};
use crate::rust::{self, Refusal, Translation};
use crate::{cargo, functor_library};

/// Builds kernels for your own functors, on each of hipprim's enabled back ends. They may be written in
/// Rust or in C++, and a crate may have both.
///
/// ```no_run
/// // In build.rs
/// use hipprim_build::Functors;
///
/// fn main() -> Result<(), hipprim_build::Error> {
///     Functors::from_rust("src/main.rs").compile()?;
///     Functors::new("src/functors.h").comparator("ByDepth", "Hit").compile()
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `compile` is called"]
pub struct Functors {
    source: PathBuf,
    is_rust: bool,
    tuning_files: Vec<PathBuf>,
    functors: Vec<Functor>,
}

impl Functors {
    /// Takes the `#[hipprim::functors]` modules of a Rust file, whose path is relative to the crate's
    /// root. Any change to that file builds their kernels again, so a file of their own saves time.
    pub fn from_rust(file: impl AsRef<Path>) -> Self {
        Self { is_rust: true, ..Self::new(file) }
    }

    /// Starts from a C++ header, whose path is relative to the crate's root. Use one for a crate.
    ///
    /// Every name that you then give stands for a type in the header, and for its Rust twin in the module
    /// that calls `hipprim::include_functors!()`. Rust's number types, `f16` and `bf16` have their names in
    /// C++ too.
    pub fn new(header: impl AsRef<Path>) -> Self {
        Self {
            source: header.as_ref().to_owned(),
            is_rust: false,
            tuning_files: Vec::new(),
            functors: Vec::new(),
        }
    }

    /// A sort's order: `bool functor(Key a, Key b)` says whether `a` goes before `b`.
    pub fn comparator(self, functor: &str, key: &str) -> Self {
        self.with(Role::Comparator, functor, &[key], None)
    }

    /// A scan's key equality: `bool functor(Key earlier, Key later)` says whether two neighbours
    /// are in one segment.
    pub fn equality(self, functor: &str, key: &str) -> Self {
        self.with(Role::Equality, functor, &[key], None)
    }

    /// A scan's operator: `Output functor(Output earlier, Output later)`, which must be
    /// associative. Each value is first converted with `static_cast<Output>`, so `output` may be
    /// wider than `value`.
    pub fn operator(self, functor: &str, value: &str, output: &str) -> Self {
        self.with(Role::Operator, functor, &[value], Some(output))
    }

    /// For `transform` and `tabulate`: `Output functor(Item item)`.
    pub fn map(self, functor: &str, item: &str, output: &str) -> Self {
        self.with(Role::Map, functor, &[item], Some(output))
    }

    /// For `zip_transform`: `Output functor(A a, B b)`.
    pub fn zip_map(self, functor: &str, a: &str, b: &str, output: &str) -> Self {
        self.with(Role::Map, functor, &[a, b], Some(output))
    }

    /// For `select_if` and `partition_if`: `bool functor(Item item)` says whether to keep it.
    pub fn predicate(self, functor: &str, item: &str) -> Self {
        self.with(Role::Predicate, functor, &[item], None)
    }

    /// For `hipprim::map`: `Output functor(...)`, with up to 12 parameters. One that is named like `&[f32]` is a
    /// table, which the C++ takes as a `hipprim::Table<f32>`. `into` names the operators and calls that may
    /// read the results.
    pub fn column_map(
        self,
        functor: &str,
        parameters: &[&str],
        output: &str,
        into: &[&str],
    ) -> Self {
        self.with(Role::Map, functor, parameters, Some(output)).read_by(into)
    }

    /// For `hipprim::flags_of`: `bool functor(...)`, with parameters and `into` as for
    /// [`column_map`](Self::column_map).
    pub fn column_predicate(self, functor: &str, parameters: &[&str], into: &[&str]) -> Self {
        self.with(Role::Predicate, functor, parameters, None).read_by(into)
    }

    /// A tuning file for these kernels alone. `HIPPRIM_TUNING` still has the last word.
    pub fn tuning(mut self, file: impl AsRef<Path>) -> Self {
        self.tuning_files.push(file.as_ref().to_owned());
        self
    }

    fn with(mut self, role: Role, name: &str, items: &[&str], output: Option<&str>) -> Self {
        let parameter = |&name: &&str| {
            let table = name.strip_prefix("&[").and_then(|rest| rest.strip_suffix(']'));
            Parameter { item: table.unwrap_or(name).into(), is_table: table.is_some() }
        };
        self.functors.push(Functor {
            role,
            is_rust: false,
            name: name.into(),
            parameters: items.iter().map(parameter).collect(),
            output: output.map(Into::into),
            into: Vec::new(),
        });
        self
    }

    /// Gives the last functor its `into`.
    fn read_by(mut self, into: &[&str]) -> Self {
        if let Some(last) = self.functors.last_mut() {
            last.into = into.iter().map(|&reader| reader.to_owned()).collect();
        }
        self
    }

    /// Builds the kernels, and writes the Rust for `#[hipprim::functors]` or `hipprim::include_functors!()`.
    ///
    /// # Errors
    ///
    /// If a compiler is missing, the Rust is outside the subset that can be translated, the header does
    /// not compile, a functor would cut its operands or has too much state, or a tuning file cannot work.
    pub fn compile(self) -> Result<()> {
        match (self.is_rust, self.functors.is_empty()) {
            (true, true) => {
                self.translate()?.iter().try_for_each(|module| self.compile_module(module))
            }
            (true, false) => Err(Error::new(
                "a Rust module's attributes name its functors; name C++ ones after a `Functors::new` of their own",
            )),
            (false, true) => Err(Error::new(
                "no functor is named; call `comparator`, `equality` or `operator` before `compile`",
            )),
            (false, false) => {
                let rust =
                    functor_library::build(&self.source, &self.functors, &self.tuning_files)?;
                cargo::write("hipprim_functors.rs", &rust).map(drop)
            }
        }
    }

    fn translate(&self) -> Result<Vec<Translation>> {
        let file = self.source.display();
        let modules = rust::translate(&cargo::read(&self.source)?)
            .map_err(|Refusal { line, message }| Error::new(format!("{file}:{line}: {message}")))?;
        if modules.is_empty() {
            return Err(Error::new(format!(
                "{file} has no `#[hipprim::functors]` module; name the file that holds it"
            )));
        }
        Ok(modules)
    }

    fn compile_module(
        &self,
        Translation { fingerprint, header, functors, structs, unless_ord }: &Translation,
    ) -> Result<()> {
        let stem = fingerprint.to_lowercase();
        let mut rust = functor_library::build(
            &cargo::write(&format!("{stem}.h"), header)?,
            functors,
            &self.tuning_files,
        )?;
        // The translator has seen that any bits will do for the structs, and writes only sound C++.
        for name in structs {
            rust += &format!(
                "unsafe impl ::hipprim::bytemuck::Zeroable for {name} {{}}\nunsafe impl ::hipprim::bytemuck::Pod for {name} {{}}\n"
            );
        }
        for name in BTreeSet::from_iter(functors.iter().map(|functor| &functor.name.rust)) {
            rust += &format!("unsafe impl ::hipprim::Functor for {name} {{}}\n");
        }
        rust.extend(unless_ord.iter().map(|call| call.assertion(self.source.display())));
        // Unlike a file, a variable does not outlive the run that set it.
        println!(
            "cargo::rustc-env={fingerprint}={}",
            cargo::write(&format!("{stem}.rs"), &rust)?.display()
        );
        Ok(())
    }
}
