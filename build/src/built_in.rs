//! hipprim's own build: the kernels for the built-in orders and operators.

use std::path::Path;

use hipprim_config::arch::Backend;
use hipprim_config::description::{Functor, Origin, Role, Type};

use crate::error::{Error, Result};
use crate::kernel_set::KernelSet;
use crate::library::Library;
use crate::toolchain::Toolchain;
use crate::{cargo, gpus, operators, targets};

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
    toolchains.iter().try_for_each(Toolchain::declare_runtime)?;

    let archs: Vec<&str> =
        toolchains.iter().flat_map(Toolchain::archs).map(|arch| arch.name()).collect();
    cargo::write(
        "kernels.rs",
        &format!("pub(crate) const BUILT_ARCHS: &[&str] = &{archs:?};\n\n{declarations}"),
    )?;
    let target_ids: Vec<&str> =
        toolchains.iter().flat_map(Toolchain::targets).map(|target| target.id.as_str()).collect();
    println!("cargo::metadata=targets={}", target_ids.join(","));
    println!("cargo::metadata=include={}", include.display());
    if with_candidates {
        println!("cargo::metadata=candidates=yes");
    }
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
    let number = |name: &str, bits: usize| Type { name: name.to_owned(), bytes: bits / 8 };
    let unsigned = |bits: usize| number(&format!("u{bits}"), bits);
    let set =
        |constant: String, role: Role, functor: &str, item: &Type, is_tuned: bool| KernelSet {
            constant,
            functor: Functor::new(
                role,
                Origin::BuiltIn,
                format!("hipprim::{functor}"),
                item.clone(),
            ),
            fallible_name: None,
            with_candidates: with_candidates && is_tuned,
        };
    let operator = |constant: &str, name: &str, of: &str| KernelSet {
        constant: format!("{constant}_{}", of.to_uppercase()),
        functor: operators::operator(name, of).expect("each is built for types that it takes"),
        fallible_name: (name == "WideSum" && of.starts_with('u')).then(|| name.to_owned()),
        with_candidates: with_candidates && name == "Sum" && of.starts_with('f'),
    };

    let mut groups = Vec::new();
    for bits in [32, 64, 128, 16, 8] {
        let order = |kind: char, functor: &str| {
            vec![set(
                format!("ORDER_{kind}{bits}"),
                Role::Comparator,
                functor,
                &unsigned(bits),
                kind == 'U',
            )]
        };
        groups.push(order('U', "IntegerOrder"));
        if (16..=64).contains(&bits) {
            groups.push(order('F', &format!("FloatOrder<u{bits}>")));
        }
    }
    for of in ["f32", "f64", "f16", "bf16", "u8", "u16", "u32", "u64"] {
        let kinds =
            [("SUM", "Sum"), ("PRODUCT", "Product"), ("EXTREME", "Min"), ("BITWISE", "And")];
        let taken = kinds.iter().filter(|(_, name)| operators::operator(name, of).is_some());
        groups.push(taken.map(|(constant, name)| operator(constant, name, of)).collect());
    }
    for types in [&["u8", "u16", "u32", "u64"][..], &["f16", "bf16", "f32"]] {
        groups.push(types.iter().map(|of| operator("WIDE_SUM", "WideSum", of)).collect());
    }
    groups.push(vec![operator("SUM", "Sum", "u128")]);
    let string_key = number("hipprim_string_key", 128);
    let mut strings =
        set("ORDER_STRINGS".into(), Role::Comparator, "StringOrder", &string_key, false);
    strings.functor.origin = Origin::Strings;
    groups.push(vec![strings]);
    groups.push(vec![set("NO_FUNCTOR".into(), Role::None, "Nothing", &Type::default(), true)]);
    groups
}
