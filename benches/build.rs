//! Builds our kernels for the benchmarks' functors, and each GPU back end's peer.

use std::env;
use std::path::Path;

use hipprim_build::internal::{Backend, Toolchain};

fn main() -> Result<(), hipprim_build::Error> {
    hipprim_build::Functors::new("peers/functors.h").comparator("ByBoth", "TwoFields").compile()?;
    println!("cargo::rerun-if-changed=peers");
    println!("cargo::rerun-if-changed=../tests/src/scan_functors.h");
    // Peers that only timings need are slow to compile, so test builds go without them.
    let is_timed = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    for toolchain in Toolchain::of_dependency()? {
        let sources: &[&str] = match (toolchain.backend(), is_timed) {
            (Backend::Rocm, true) => {
                &["rocprim_timed", "rocprim_sorts", "rocprim_scans", "registry"]
            }
            (Backend::Rocm, false) => &["rocprim_sorts", "rocprim_scans", "registry"],
            (Backend::Cuda, _) => &["cub_merge", "cub_others", "registry"],
            _ => continue,
        };
        let sources: Vec<_> = sources
            .iter()
            .map(|name| Path::new("peers").join(name).with_extension("hip"))
            .collect();
        toolchain.archive(
            &format!("peers_{}", toolchain.backend()),
            &sources,
            &[Path::new("../hip")],
        )?;
    }
    Ok(())
}
