//! Builds kernels for a dependent's own functors.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use hipprim_config::description::{self, Role, Type};

use crate::cargo;
use crate::error::{Error, Result};
use crate::header::Header;
use crate::kernel_set::KernelSet;
use crate::library::Library;
use crate::probe;
use crate::toolchain::Toolchain;
use crate::twins::{self, Measure};

/// Names the functors in one C++ header, and builds kernels for them on each of hipprim's enabled
/// back ends.
///
/// Every name stands for a C++ type in the header, and for its Rust twin in the module that calls
/// `hipprim::include_functors!()`. Rust's number types, `f16` and `bf16` have their names in C++ too.
///
/// ```no_run
/// // In build.rs
/// fn main() -> Result<(), hipprim_build::Error> {
///     hipprim_build::Functors::new("src/functors.h").comparator("ByDepth", "Hit").compile()
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `compile` is called"]
pub struct Functors {
    header: PathBuf,
    tuning_files: Vec<PathBuf>,
    functors: Vec<Functor>,
}

#[derive(Clone, Debug)]
struct Functor {
    name: String,
    element: String,
    /// What its call takes.
    operand: String,
    role: Role,
}

/// Empty if there is no back end to ask, as on docs.rs.
type Measures<'a> = BTreeMap<&'a str, Measure>;

impl Functors {
    /// Starts from a header, whose path is relative to the crate's root.
    pub fn new(header: impl AsRef<Path>) -> Self {
        Self { header: header.as_ref().to_owned(), tuning_files: Vec::new(), functors: Vec::new() }
    }

    /// A sort's order: `bool functor(Key a, Key b)` says whether `a` goes before `b`.
    pub fn comparator(self, functor: &str, key: &str) -> Self {
        self.with(Role::Comparator, functor, key, key)
    }

    /// A scan's key equality: `bool functor(Key earlier, Key later)` says whether two neighbours
    /// are in one segment.
    pub fn equality(self, functor: &str, key: &str) -> Self {
        self.with(Role::Equality, functor, key, key)
    }

    /// A scan's operator: `Output functor(Output earlier, Output later)`, which must be
    /// associative. Each value is first converted with `static_cast<Output>`, so `output` may be
    /// wider than `value`.
    pub fn operator(self, functor: &str, value: &str, output: &str) -> Self {
        self.with(Role::Operator, functor, value, output)
    }

    /// A tuning file for these kernels alone. `HIPPRIM_TUNING` still has the last word.
    pub fn tuning(mut self, file: impl AsRef<Path>) -> Self {
        self.tuning_files.push(file.as_ref().to_owned());
        self
    }

    fn with(mut self, role: Role, name: &str, element: &str, operand: &str) -> Self {
        let [name, element, operand] = [name, element, operand].map(str::to_owned);
        self.functors.push(Functor { name, element, operand, role });
        self
    }

    /// Builds the kernels, and writes the Rust for `hipprim::include_functors!()`. Call it once
    /// for a crate.
    ///
    /// # Errors
    ///
    /// If a compiler is missing, the header does not compile, a functor would cut its operands or
    /// has too much state, or a tuning file cannot work.
    pub fn compile(self) -> Result<()> {
        if self.functors.is_empty() {
            return Err(Error::new(
                "no functor is named; call `comparator`, `equality` or `operator` before `compile`",
            ));
        }
        let include = cargo::dependency_include()?;
        let toolchains = Toolchain::of_dependency()?;
        let path = Path::new(&cargo::given("CARGO_MANIFEST_DIR")?).join(&self.header);
        let name = unique_name(&path)?;
        let (mut headers, mut measures) = (Vec::new(), Measures::new());
        for toolchain in &toolchains {
            let header = Header::read(&path, toolchain, &include)?;
            let facts = probe::evaluate(toolchain, &name, &include, &header, &self.questions())?;
            self.check(&facts, toolchain, &mut measures)?;
            headers.push(header);
        }

        let groups = self
            .functors
            .iter()
            .enumerate()
            .map(|(index, functor)| Ok(vec![functor.kernel_set(index, &measures)?]));
        let library = Library {
            name: &name,
            include: &include,
            toolchains: &toolchains,
            headers: &headers,
            tuning_files: &self.tuning_files,
            gpu_sources: &[],
        };
        let declarations = library.build(&groups.collect::<Result<Vec<_>>>()?)?;

        let checks: String = measures
            .iter()
            .map(|(name, &measure)| measure.twin_check(name, &self.header))
            .collect();
        let impls: String = self
            .functors
            .iter()
            .enumerate()
            .map(|(index, functor)| functor.rust_impl(index))
            .collect();
        let module =
            format!("mod __hipprim {{\nuse ::hipprim::__private::*;\n\n{declarations}}}\n");
        cargo::write("hipprim_functors.rs", &format!("{module}\n{checks}\n{impls}")).map(drop)
    }

    /// C++ for each functor's lossy parameter, and then the measures of its types.
    fn questions(&self) -> Vec<String> {
        let about = |functor: &Functor| {
            let measures = functor.types().map(Measure::expressions).concat();
            [vec![twins::lossy_parameter(&functor.name, &functor.operand)], measures].concat()
        };
        self.functors.iter().flat_map(about).collect()
    }

    /// `facts` are one toolchain's answers to the questions.
    fn check<'a>(
        &'a self,
        facts: &[usize],
        toolchain: &Toolchain,
        measures: &mut Measures<'a>,
    ) -> Result<()> {
        for (functor, facts) in
            self.functors.iter().zip(facts.chunks(facts.len() / self.functors.len()))
        {
            twins::check_parameters(&functor.name, &functor.operand, facts[0])?;
            for (name, &[size, align]) in functor.types().into_iter().zip(facts[1..].as_chunks().0)
            {
                if *measures.entry(name).or_insert(Measure { size, align })
                    != (Measure { size, align })
                {
                    return Err(Error::new(format!(
                        "`{name}` has another size or alignment on {}; give its fields fixed-size types",
                        toolchain.backend()
                    )));
                }
            }
        }
        Ok(())
    }
}

impl Functor {
    fn types(&self) -> [&str; 3] {
        [&self.name, &self.element, &self.operand]
    }

    fn kernel_set(&self, index: usize, measures: &Measures) -> Result<KernelSet> {
        let bytes = |name: &String| measures.get(name.as_str()).map_or(1, |measure| measure.size);
        let Self { name, element, operand, role } = self;
        if bytes(element) == 0 || bytes(operand) < bytes(element) {
            return Err(Error::new(format!(
                "`{name}` needs `{element}` to hold something, and `{operand}` to be at least as large"
            )));
        }
        let is_operator = *role == Role::Operator;
        twins::check_state(name, bytes(name), if is_operator { bytes(operand) } else { 0 })?;
        let raw =
            |name: &String| Type { name: format!("hipprim::Raw<{name}>"), bytes: bytes(name) };
        let result = if is_operator { raw(operand).name } else { "bool".to_owned() };
        let functor = description::Functor {
            role: *role,
            name: format!("hipprim::UserFunctor<{name}, {result}>"),
            item: raw(element),
            operand: raw(operand),
        };
        Ok(KernelSet { constant: format!("SET_{index}"), functor, with_candidates: false })
    }

    /// Each role is named after its trait.
    fn rust_impl(&self, index: usize) -> String {
        let Self { name, element, operand, role } = self;
        let output = if *role == Role::Operator {
            format!("    type Output = {operand};\n")
        } else {
            String::new()
        };
        format!(
            "// SAFETY: the set was built for these types, and `of` demands that the functor is vouched for.\n\
             unsafe impl ::hipprim::{role:?}<{element}> for {name} {{\n{output}    \
             fn binding(&self) -> ::hipprim::__private::Binding<'_> {{\n        \
             ::hipprim::__private::Binding::of(self, __hipprim::SET_{index})\n    }}\n}}\n"
        )
    }
}

/// Tells this crate's kernels from those of every other crate, and other versions of itself.
fn unique_name(header: &Path) -> Result<String> {
    let package = cargo::given("CARGO_PKG_NAME")?;
    let mut hasher = DefaultHasher::new();
    (&package, cargo::given("CARGO_PKG_VERSION")?, header).hash(&mut hasher);
    Ok(format!("hipprim_{}_{:016x}", package.replace('-', "_"), hasher.finish()))
}
