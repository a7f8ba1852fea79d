//! Writes the C++ that instantiates kernels.

use hipprim_config::{BlockScan, Shape, Transfer};

use crate::header::Header;
use crate::kernel_set::{Job, Kernel};

/// A source file in which `body` sees our headers, and a user's `header` too.
///
/// All of it lies in `namespace`, so two crates may each have a functor of the same name. System
/// headers must stay outside, so the user's are included once before it.
pub(crate) fn file(namespace: &str, header: Option<&Header>, body: &str) -> String {
    let system_headers = header.iter().flat_map(|header| &header.library_includes);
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
        "#define HIPPRIM_NAMESPACE {namespace}\n#include \"hipprim/kernels.h\"\n{system_includes}\n\
         namespace {namespace}_instances {{\n{usings}{own_include}\n{body}}}\n"
    )
}

/// The function through which Rust launches `kernel`.
pub(crate) fn launcher(job: &Job, kernel: &Kernel) -> String {
    let Kernel { symbol, shape, lds_bytes, archs } = kernel;
    // As `__amdgcn_processor__` spells them.
    let names: String = archs.iter().map(|arch| arch.name().replace('-', "_") + " ").collect();
    format!(
        "struct {symbol}_targets {{\n    static constexpr const char* names = \" {names}\";\n    static constexpr unsigned shared_bytes = {lds_bytes};\n}};\n\
         extern \"C\" int {symbol}(const hipprim_launch* launch) {{\n    return hipprim::launch<hipprim::{}, {symbol}_targets>(*launch);\n}}\n\n",
        kernel_type(job, *shape)
    )
}

fn kernel_type(job: &Job, shape: Shape) -> String {
    let value = |bytes: usize| match bytes {
        0 => "hipprim::Nothing".to_owned(),
        _ => format!("hipprim::u{}", 8 * bytes),
    };
    match (job, shape) {
        (Job::Sort { key, less }, Shape::SortTiles { value_bytes, threads, items }) => {
            format!("SortTiles<{}, {}, {less}, {threads}, {items}>", key.name, value(value_bytes))
        }
        (Job::Sort { key, less }, Shape::OddEven { value_bytes }) => {
            format!("MergeOddEven<{}, {}, {less}>", key.name, value(value_bytes))
        }
        (Job::Sort { key, less }, Shape::Partition) => format!("Partition<{}, {less}>", key.name),
        (
            Job::Sort { key, less },
            Shape::MergePath { value_bytes, threads, items, runs, stages },
        ) => {
            format!(
                "MergePath<{}, {}, {less}, {threads}, {items}, {runs}, {stages}>",
                key.name,
                value(value_bytes)
            )
        }
        (
            Job::Scan { input, output, op },
            Shape::Scan { threads, items, load, store, algorithm },
        ) => {
            let algorithm =
                if algorithm == BlockScan::WarpScan { "warp_scan" } else { "reduce_then_scan" };
            let [load, store] = [load, store].map(transfer);
            format!(
                "ScanByKey<{input}, {}, {op}, {threads}, {items}, {load}, {store}, hipprim::BlockScan::{algorithm}>",
                output.name
            )
        }
        (Job::MarkHeads { key, equal }, Shape::MarkHeads) => format!("MarkHeads<{key}, {equal}>"),
        (Job::MoveData, _) => format!("{shape:?}"),
        _ => unreachable!("{shape:?} belongs to another job"),
    }
}

fn transfer(method: Transfer) -> &'static str {
    match method {
        Transfer::Direct => "hipprim::Transfer::direct",
        Transfer::Vectorize => "hipprim::Transfer::vectorize",
        Transfer::Transpose => "hipprim::Transfer::transpose",
        Transfer::WarpTranspose => "hipprim::Transfer::warp_transpose",
        _ => unreachable!("{method:?} has no kernel"),
    }
}
