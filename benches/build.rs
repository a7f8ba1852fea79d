//! Builds our kernels for the benchmarks' functors, and each GPU back end's peer.

use std::env;
use std::path::Path;

use hipprim_build::internal::{Backend, Toolchain};

fn main() -> Result<(), hipprim_build::Error> {
    hipprim_build::Functors::new("peers/functors.h").comparator("ByBoth", "TwoFields").compile()?;
    hipprim_build::Functors::from_rust("src/functors.rs").compile()?;
    println!("cargo::rerun-if-changed=peers");
    println!("cargo::rerun-if-changed=../tests/src/scan_functors.h");
    // Peers that only timings need are slow to compile, so test builds go without them.
    let is_timed = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let timed = if is_timed { "rocprim_timed" } else { "rocprim_untimed" };
    // A compiler wrapper may run in another folder.
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for toolchain in Toolchain::of_dependency()? {
        let sources = match toolchain.backend() {
            Backend::Rocm if !cfg!(feature = "no-rocprim") => {
                vec![timed, "rocprim_primitives", "rocprim_sorts", "rocprim_scans", "registry"]
            }
            Backend::Cuda => vec!["cub_merge", "cub_others", "cub_primitives", "registry"],
            _ => continue,
        };
        let sources: Vec<_> = sources
            .iter()
            .map(|name| root.join("peers").join(name).with_extension("hip"))
            .collect();
        toolchain.archive(
            &format!("peers_{}", toolchain.backend()),
            &sources,
            &[&root.join("../hip")],
        )?;
    }
    Ok(())
}
