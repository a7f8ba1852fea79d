//! Writes the C++ that instantiates kernels.

use std::collections::BTreeSet;

use crate::header::Header;
use crate::kernel_set::Kernel;

/// A source file with a launcher for each kernel. It reads only those kernels' own headers, so
/// that a compiler's cache outlives a change to the others.
pub(crate) fn of_kernels(namespace: &str, header: Option<&Header>, kernels: &[&Kernel]) -> String {
    let folders: BTreeSet<&str> = kernels.iter().map(|kernel| kernel.folder).collect();
    let includes: String = folders
        .iter()
        .map(|name| format!("#include \"hipprim/kernels/{name}/kernels.h\"\n"))
        .collect();
    let body: String = kernels.iter().map(|kernel| launcher(kernel)).collect();
    with_includes(namespace, &includes, header, &body)
}

pub(crate) fn file(namespace: &str, header: Option<&Header>, body: &str) -> String {
    with_includes(namespace, "", header, body)
}

/// A source file in which `body` sees our headers, and a user's `header` too.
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
    let own_include = header
        .map_or_else(String::new, |header| format!("#include \"{}\"\n", header.path.display()));
    let numbers = [
        "u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128", "f16", "bf16", "f32",
        "f64",
    ];
    let usings: String = numbers.map(|name| format!("using hipprim::{name};\n")).concat();
    format!(
        "#define HIPPRIM_NAMESPACE {namespace}\n#include \"hipprim/prelude.h\"\n{includes}{system_includes}\n\
         namespace {namespace}_instances {{\n{usings}{own_include}\n{body}}}\n"
    )
}

/// The function through which Rust launches `kernel`.
fn launcher(kernel: &Kernel) -> String {
    let Kernel { symbol, instance, archs, .. } = kernel;
    let (cpp_type, lds_bytes) = (instance.cpp_type(), instance.lds_bytes);
    // As `__amdgcn_processor__` spells them.
    let names: String = archs.iter().map(|arch| arch.name().replace('-', "_") + " ").collect();
    format!(
        "struct {symbol}_targets {{\n    static constexpr const char* names = \" {names}\";\n    static constexpr unsigned shared_bytes = {lds_bytes};\n}};\n\
         extern \"C\" int {symbol}(const hipprim_launch* launch) {{\n    return hipprim::launch<hipprim::{cpp_type}, {symbol}_targets>(*launch);\n}}\n\n"
    )
}
