//! hipprim's own build: the kernels for the built-in orders and operators.

use std::path::Path;

use hipprim_config::arch::Backend;
use hipprim_config::description::{Functor, Origin, Role, Type};

use crate::error::{Error, Result};
use crate::kernel_set::KernelSet;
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
    let operator = |constant: &str, value: &Type, functor: &str| {
        let is_tuned = functor == "Sum" && value.name.starts_with('f');
        let constant = format!("{constant}_{}", value.name.to_uppercase());
        let mut set = set(constant, Role::Operator, functor, value, is_tuned);
        set.functor.own_fold_bytes = match (functor, value.name.as_str()) {
            ("Sum" | "Product", "f16" | "bf16") => Some(4),
            ("Sum", "f32" | "f64") => Some(value.bytes),
            _ => None,
        };
        set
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
    for value in [number("f32", 32), number("f64", 64), number("f16", 16), number("bf16", 16)] {
        groups.push(vec![
            operator("SUM", &value, "Sum"),
            operator("PRODUCT", &value, "Product"),
            operator("EXTREME", &value, &format!("FloatExtreme<{}>", value.name)),
        ]);
    }
    for value in [8, 16, 32, 64].map(unsigned) {
        groups.push(vec![
            operator("SUM", &value, "Sum"),
            operator("PRODUCT", &value, "Product"),
            operator("EXTREME", &value, &format!("IntegerExtreme<{}>", value.name)),
            operator("BITWISE", &value, &format!("Bitwise<{}>", value.name)),
        ]);
    }
    let checked_sum = |value: Type| {
        let mut sum = operator("WIDE_SUM", &value, &format!("CheckedSum<{}>", value.name));
        sum.functor.operand = unsigned(64);
        sum.functor.own_fold_bytes = (value.bytes == 8).then_some(16);
        KernelSet { fallible_name: Some("WideSum".into()), ..sum }
    };
    groups.push([8, 16, 32, 64].map(unsigned).map(checked_sum).into());
    let widened = |(name, bits): (&str, usize)| {
        let mut sum = operator("WIDE_SUM", &number(name, bits), "Sum");
        sum.functor.operand = number(&format!("f{}", 2 * bits), 2 * bits);
        sum.functor.own_fold_bytes = Some(sum.functor.operand.bytes);
        KernelSet { with_candidates: false, ..sum }
    };
    groups.push([("f16", 16), ("bf16", 16), ("f32", 32)].map(widened).into());
    groups.push(vec![operator("SUM", &unsigned(128), "Sum")]);
    let string_key = number("hipprim_string_key", 128);
    let mut strings =
        set("ORDER_STRINGS".into(), Role::Comparator, "StringOrder", &string_key, false);
    strings.functor.origin = Origin::Strings;
    groups.push(vec![strings]);
    groups.push(vec![set("NO_FUNCTOR".into(), Role::None, "Nothing", &Type::default(), true)]);
    groups
}
