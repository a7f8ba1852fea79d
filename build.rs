//! Builds `hip/` into a static library for each enabled back end.

use hipprim_build::internal::{Backend, build_library};

fn main() -> Result<(), hipprim_build::Error> {
    let enabled = [
        (Backend::Host, cfg!(feature = "host")),
        (Backend::Rocm, cfg!(feature = "rocm")),
        (Backend::Cuda, cfg!(feature = "cuda")),
    ];
    let backends: Vec<Backend> =
        enabled.into_iter().filter_map(|(backend, is_on)| is_on.then_some(backend)).collect();
    build_library(&backends, cfg!(feature = "tuner-candidates"))
}
