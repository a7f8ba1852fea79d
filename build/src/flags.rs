//! What each compiler is told.

use hipprim_config::arch::Backend;

use crate::cargo;
use crate::error::{Error, Result};
use crate::targets::Target;

/// These follow the user's `CXXFLAGS`, and undo those that would change results or hide the
/// object's contents from the size probe and from Rust's linker.
pub(crate) const HOST: [&str; 9] = [
    "-xc++",
    "-std=c++17",
    "-fno-strict-aliasing",
    "-fno-fast-math",
    "-fno-finite-math-only",
    "-fno-unsafe-math-optimizations",
    "-fno-associative-math",
    "-fsigned-zeros",
    "-fno-lto",
];

/// Parts of the flags with which a GPU's compiler gives up NaNs, signed zeros or subnormals.
const LOOSE_FLOATS: [&str; 13] = [
    "-ffast-math",
    "-Ofast",
    "-ffinite-math-only",
    "-fno-honor-",
    "-fno-signed-zeros",
    "-funsafe-math",
    "-fassociative-math",
    "-ffp-model=fast",
    "-ffp-model=aggressive",
    "-fgpu-flush-denormals",
    "-fcuda-flush-denormals",
    "use_fast_math",
    "ftz=true",
];

pub(crate) fn gpu(backend: Backend, targets: &[Target]) -> Vec<String> {
    let mut flags = vec!["-std=c++17", "-O3"];
    if backend == Backend::Rocm {
        flags.extend(["-x", "hip", "-fPIC", "-fno-strict-aliasing"]);
        // Clang 21 can mix up the halves of a gfx11 register: it gets rocPRIM's sort of bytes
        // wrong. Later ones use those halves on gfx12 too.
        if targets.iter().any(|target| ["gfx1100", "gfx1201"].contains(&target.arch.family())) {
            flags.extend(["-Xclang", "-target-feature", "-Xclang", "-real-true16"]);
        }
        flags.push(match targets.iter().map(code_object_version).max() {
            Some(6) => "-mcode-object-version=6",
            Some(5) => "-mcode-object-version=5",
            _ => "-mcode-object-version=4",
        });
    } else {
        flags.extend(["-x", "cu", "-Xcompiler=-fPIC"]);
        if hipprim_config::arch::IS_AMD_SHAPED {
            flags.push("-DHIPPRIM_AMD_SHAPED");
        }
    }
    let for_target = |target: &Target| match target.id.strip_prefix("sm_") {
        Some(version) => format!("-gencode=arch=compute_{version},code=sm_{version}"),
        None => format!("--offload-arch={}", target.id),
    };
    flags.into_iter().map(str::to_owned).chain(targets.iter().map(for_target)).collect()
}

/// The oldest that will do, so that each runtime which knows a card can load its code.
fn code_object_version(target: &Target) -> u32 {
    match target.arch.family() {
        _ if target.arch.name().ends_with("generic") => 6,
        "gfx906" | "gfx1030" => 4,
        _ => 5,
    }
}

pub(crate) fn variables(backend: Backend) -> &'static [&'static str] {
    match backend {
        Backend::Rocm => &["HIPCC_COMPILE_FLAGS_APPEND"],
        _ => &["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"],
    }
}

/// The flags that a GPU's compiler takes from the environment. They have the last word, so those
/// that would change results are refused.
pub(crate) fn from_user(backend: Backend) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    for variable in variables(backend) {
        let value = cargo::setting(variable).unwrap_or_default();
        refuse_loose_floats(variable, &value)?;
        flags.extend(value.split_whitespace().map(str::to_owned));
    }
    Ok(flags)
}

fn refuse_loose_floats(variable: &str, flags: &str) -> Result<()> {
    // nvcc's `--Ofast-compile` only looks like `-Ofast`.
    let flags = flags.replace("ftz true", "ftz=true").replace("Ofast-compile", "Ofc");
    match flags.split_whitespace().find(|flag| LOOSE_FLOATS.iter().any(|part| flag.contains(part)))
    {
        Some(flag) => Err(Error::new(format!(
            "{variable} has `{flag}`, which would change where NaNs, zeros and subnormals sort and what scans make of them; take it out for this build"
        ))),
        None => Ok(()),
    }
}

#[test]
fn only_generic_targets_need_code_object_version_6() {
    for (id, version) in
        [("gfx90a", 4), ("gfx1031", 4), ("gfx942", 5), ("gfx1201", 5), ("gfx10-3-generic", 6)]
    {
        let flags = gpu(Backend::Rocm, &crate::targets::parse(id).unwrap());
        assert!(flags.contains(&format!("-mcode-object-version={version}")), "{flags:?}");
    }
}

#[test]
fn flags_that_loosen_floats_are_refused_by_name() {
    for flag in ["-ffast-math", "--use_fast_math", "--ftz true", "-Xcompiler=-Wall,-Ofast"] {
        let error = refuse_loose_floats("FLAGS", &format!("-g {flag}")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("FLAGS has `{}", &flag[..5])), "{error}");
    }
    let harmless = "-fno-fast-math -fno-unsafe-math-optimizations --ftz=false --Ofast-compile=max";
    assert!(refuse_loose_floats("FLAGS", harmless).is_ok());
}
