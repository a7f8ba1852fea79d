//! Builds the kernels for the functors of one C++ header.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::functor::{Functor, Measures, Parameter};
use crate::header::Header;
use crate::library::Library;
use crate::toolchain::Toolchain;
use crate::twins::{self, Measure};
use crate::{cargo, pairing, probe};

/// Returns the Rust that makes the functors usable. `header` is relative to the crate's root.
pub(crate) fn build(
    header: &Path,
    functors: &[Functor],
    tuning_files: &[PathBuf],
) -> Result<String> {
    functors.iter().try_for_each(Functor::check_parameters)?;
    let include = cargo::dependency_include()?;
    let toolchains = Toolchain::of_dependency()?;
    let path = Path::new(&cargo::given("CARGO_MANIFEST_DIR")?).join(header);
    let name = unique_name(&path)?;
    let (mut headers, mut measures) = (Vec::new(), Measures::new());
    for toolchain in &toolchains {
        let header = Header::read(&path, toolchain, &include)?;
        let facts = probe::evaluate(
            toolchain,
            &name,
            &include,
            &header,
            &Vec::from_iter(functors.iter().flat_map(questions)),
        )?;
        let mut facts = facts.into_iter();
        functors
            .iter()
            .try_for_each(|functor| check(functor, &mut facts, toolchain, &mut measures))?;
        headers.push(header);
    }

    let (paired, paired_impls): (Vec<_>, String) = pairing::all(functors, &measures)?
        .into_iter()
        .map(|own| (Ok(own.set), own.rust_impl))
        .unzip();
    let sets = functors
        .iter()
        .enumerate()
        .map(|(index, functor)| functor.kernel_set(index, &measures))
        .chain(paired);
    // Each object costs seconds to start, which is far more than a functor with one kernel takes.
    let (light, heavy): (Vec<_>, Vec<_>) = sets
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .partition(|set| set.functor.role.is_elementwise());
    let groups = Vec::from_iter(
        heavy.into_iter().map(|set| vec![set]).chain([light]).filter(|group| !group.is_empty()),
    );
    let library = Library {
        name: &name,
        include: &include,
        toolchains: &toolchains,
        headers: &headers,
        tuning_files,
        gpu_sources: &[],
    };
    let declarations = library.build(&groups)?;

    let checks: String =
        measures.iter().map(|(name, measure)| measure.twin_check(&name.rust, header)).collect();
    let impls: String =
        functors.iter().enumerate().map(|(index, functor)| functor.rust_impls(index)).collect();
    Ok(format!(
        "mod __hipprim {{\nuse ::hipprim::__private::*;\n\n{declarations}}}\n\n{checks}\n{impls}{paired_impls}"
    ))
}

/// C++ for the functor's lossy parameters, and then the measures of its types.
fn questions(functor: &Functor) -> Vec<String> {
    let operands = Vec::from_iter(functor.operands().iter().map(Parameter::in_cpp));
    let measures = functor.types().flat_map(|name| Measure::expressions(&name.cpp));
    twins::lossy_parameters(&functor.name.cpp, &operands).into_iter().chain(measures).collect()
}

/// `facts` are one toolchain's answers to the questions.
fn check<'a>(
    functor: &'a Functor,
    facts: &mut impl Iterator<Item = usize>,
    toolchain: &Toolchain,
    measures: &mut Measures<'a>,
) -> Result<()> {
    let mut next = || facts.next().expect("there is a fact for each question");
    for operand in functor.operands() {
        twins::check_parameters(&functor.name.rust, &operand.item.rust, next())?;
    }
    for name in functor.types() {
        let measure = Measure { size: next(), align: next() };
        if *measures.entry(name).or_insert(measure) != measure {
            return Err(Error::new(format!(
                "`{}` has another size or alignment on {}; give its fields fixed-size types",
                name.rust,
                toolchain.backend()
            )));
        }
    }
    Ok(())
}

/// Tells these kernels from those of every other header, crate, and version of this one.
fn unique_name(header: &Path) -> Result<String> {
    let package = cargo::given("CARGO_PKG_NAME")?;
    let mut hasher = DefaultHasher::new();
    (&package, cargo::given("CARGO_PKG_VERSION")?, header).hash(&mut hasher);
    Ok(format!("hipprim_{}_{:016x}", package.replace('-', "_"), hasher.finish()))
}
