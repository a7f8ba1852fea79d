//! Writes the C++ that instantiates kernels.

use std::collections::BTreeSet;

use hipprim_config::arch::{Arch, Backend};

use crate::header::Header;
use crate::kernel_set::Kernel;

/// A source file with a launcher for each kernel. On ROCm it holds no kernel itself.
pub(crate) fn of_launchers(
    namespace: &str,
    header: Option<&Header>,
    kernels: &[Kernel],
    backend: Backend,
) -> String {
    let mut own = include_of(header);
    if backend == Backend::Rocm {
        // A device variable of the user's must be private and so unused here, or the compiler would have
        // it registered with HIP when the program starts. The code objects' compiles give the warnings.
        own = format!("#pragma clang diagnostic ignored \"-Weverything\"\nnamespace {{\n{own}}}\n");
    }
    let body: String = kernels.iter().map(launcher).collect();
    with_includes(namespace, &includes_for(kernels), header, &(own + &body))
}

/// The source of an AMD code object, with those of `kernels` that `arch` needs.
pub(crate) fn of_code_object(
    namespace: &str,
    header: Option<&Header>,
    kernels: &[Kernel],
    arch: &Arch,
) -> String {
    let define = |Kernel { name, instance, .. }: &Kernel| {
        let (cpp_type, lds_bytes) = (instance.cpp_type(), instance.lds_bytes);
        format!(
            "using {name}_type = hipprim::{cpp_type};\nHIPPRIM_AMD_KERNEL({name}, {name}_type, {lds_bytes})\n\n"
        )
    };
    let body: String = kernels.iter().filter(|own| own.archs.contains(arch)).map(define).collect();
    with_includes(namespace, &includes_for(kernels), header, &(include_of(header) + &body))
}

pub(crate) fn file(namespace: &str, header: Option<&Header>, body: &str) -> String {
    with_includes(namespace, "", header, &(include_of(header) + body))
}

/// A source reads only its kernels' own headers, so that a compiler's cache outlives a change to the others.
fn includes_for(kernels: &[Kernel]) -> String {
    let folders: BTreeSet<&str> = kernels.iter().map(|kernel| kernel.folder).collect();
    folders.iter().map(|name| format!("#include \"hipprim/kernels/{name}/kernels.h\"\n")).collect()
}

fn include_of(header: Option<&Header>) -> String {
    header.map_or_else(String::new, |header| format!("#include \"{}\"\n", header.path.display()))
}

/// A source file in which `body` sees our headers, and can include a user's `header`.
///
/// All of it lies in `namespace`, so two crates may each have a functor of the same name. System
/// headers must stay outside, so the user's are included once before it.
fn with_includes(namespace: &str, includes: &str, header: Option<&Header>, body: &str) -> String {
    // The GPUs' compilers give every source the first two, so a user's header may count on them.
    let system_headers = header.iter().flat_map(|header| {
        ["cmath", "cstring"].into_iter().chain(header.library_includes.iter().map(String::as_str))
    });
    let system_includes: String = system_headers
        .map(|name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n"))
        .collect();
    let numbers = [
        "u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128", "f16", "bf16", "f32",
        "f64",
    ];
    let usings: String = numbers.map(|name| format!("using hipprim::{name};\n")).concat();
    format!(
        "#define HIPPRIM_NAMESPACE {namespace}\n#include \"hipprim/prelude.h\"\n{includes}{system_includes}\n\
         namespace {namespace}_instances {{\n{usings}{body}}}\n"
    )
}

/// The function through which Rust launches `kernel`.
fn launcher(Kernel { symbol, instance, .. }: &Kernel) -> String {
    let (cpp_type, lds_bytes) = (instance.cpp_type(), instance.lds_bytes);
    format!(
        "extern \"C\" int {symbol}(const hipprim_launch* launch) {{\n    return hipprim::launch<hipprim::{cpp_type}, {lds_bytes}>(*launch);\n}}\n\n"
    )
}
