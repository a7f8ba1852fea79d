//! hipprim's own build: the kernels for the built-in keys and operators.

use std::path::Path;

use hipprim_config::Backend;

use crate::error::{Error, Result};
use crate::kernel_set::{Job, KernelSet, Type};
use crate::library::Library;
use crate::toolchain::Toolchain;
use crate::{cargo, gpus, targets};

/// Builds the kernels for `backends`, and writes `kernels.rs` into `OUT_DIR`.
pub fn build_library(backends: &[Backend], with_candidates: bool) -> Result<()> {
    if cargo::given("CARGO_CFG_TARGET_OS")? == "windows" {
        return Err(Error::new(
            "hipprim does not support Windows; build and run it on Linux, or in WSL2",
        ));
    }
    // docs.rs has no compilers, and links nothing.
    let backends = if cargo::setting("DOCS_RS").is_some() { &[] } else { backends };
    let toolchains =
        backends.iter().map(|&backend| Toolchain::discover(backend)).collect::<Result<Vec<_>>>()?;
    warn_of_idle_back_ends(backends)?;

    let include = Path::new(&cargo::given("CARGO_MANIFEST_DIR")?).join("hip");
    let library = Library {
        name: "hipprim",
        include: &include,
        toolchains: &toolchains,
        headers: &[],
        tuning_files: &[],
        gpu_sources: &[include.join("runtime.hip")],
    };
    let declarations = library.build(&groups(with_candidates))?;
    toolchains.iter().try_for_each(Toolchain::link_runtime)?;

    let archs: Vec<&str> =
        toolchains.iter().flat_map(Toolchain::archs).map(|arch| arch.name()).collect();
    cargo::write(
        "kernels.rs",
        &format!("pub(crate) const BUILT_ARCHS: &[&str] = &{archs:?};\n\n{declarations}"),
    )?;
    let target_ids: Vec<&str> = toolchains.iter().flat_map(Toolchain::target_ids).collect();
    println!("cargo::metadata=targets={}", target_ids.join(","));
    println!("cargo::metadata=include={}", include.display());
    Ok(())
}

fn warn_of_idle_back_ends(backends: &[Backend]) -> Result<()> {
    if let Some(gpu) = gpus::first_in_amd_driver().filter(|_| !backends.contains(&Backend::Rocm)) {
        cargo::warn(format_args!(
            "this machine has an AMD GPU ({gpu}), but hipprim's `rocm` feature is off"
        ));
    }
    for target in targets::all_named()? {
        let (id, backend) = (target.id, target.arch.backend());
        if !backends.contains(&backend) {
            cargo::warn(format_args!(
                "HIPPRIM_ARCHS names {id}, but hipprim's `{backend}` feature is off"
            ));
        }
    }
    Ok(())
}

/// The slowest groups come first, so that no core is left with one at the end.
fn groups(with_candidates: bool) -> Vec<Vec<KernelSet>> {
    let set = |constant: String, job: Job, is_tuned: bool| KernelSet {
        constant,
        job,
        with_candidates: with_candidates && is_tuned,
    };
    let number = |name: &str, bits: usize| Type { name: name.to_owned(), bytes: bits / 8 };
    let unsigned = |bits: usize| number(&format!("u{bits}"), bits);
    let scan = |constant: &str, value: &Type, op: &str| {
        let job = Job::Scan {
            input: value.name.clone(),
            output: value.clone(),
            op: format!("hipprim::{op}"),
        };
        set(
            format!("{constant}_{}", value.name.to_uppercase()),
            job,
            op == "Sum" && value.name.starts_with('f'),
        )
    };

    let mut groups = Vec::new();
    for bits in [32, 64, 128, 16, 8] {
        groups.push(vec![set(
            format!("SORT_U{bits}"),
            Job::Sort { key: unsigned(bits), less: "hipprim::IntegerOrder".into() },
            true,
        )]);
        if (16..=64).contains(&bits) {
            groups.push(vec![set(
                format!("SORT_F{bits}"),
                Job::Sort { key: unsigned(bits), less: format!("hipprim::FloatOrder<u{bits}>") },
                false,
            )]);
        }
    }
    for value in [number("f32", 32), number("f64", 64), number("f16", 16), number("bf16", 16)] {
        let extreme = format!("FloatExtreme<{}>", value.name);
        groups.push(vec![
            scan("SUM", &value, "Sum"),
            scan("PRODUCT", &value, "Product"),
            scan("EXTREME", &value, &extreme),
        ]);
    }
    for value in [8, 16, 32, 64].map(unsigned) {
        let [extreme, bitwise] =
            ["IntegerExtreme", "Bitwise"].map(|op| format!("{op}<{}>", value.name));
        groups.push(vec![
            scan("SUM", &value, "Sum"),
            scan("PRODUCT", &value, "Product"),
            scan("EXTREME", &value, &extreme),
            scan("BITWISE", &value, &bitwise),
        ]);
    }
    let heads = [8, 16, 32, 64, 128].map(|bits| {
        set(
            format!("HEADS_U{bits}"),
            Job::MarkHeads {
                key: format!("u{bits}"),
                equal: format!("hipprim::BuiltInEquality<u{bits}>"),
            },
            false,
        )
    });
    groups.push(heads.into_iter().chain([set("MOVE_DATA".into(), Job::MoveData, false)]).collect());
    groups
}
