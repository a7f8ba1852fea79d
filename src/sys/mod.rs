//! The raw layer: the C ABI, the compiled kernels, and each back end's table of runtime calls.

#[allow(dead_code, missing_docs, non_camel_case_types, clippy::all)]
pub(crate) mod abi;
pub(crate) mod alignment;
#[cfg(feature = "rocm")]
mod hip_library;
#[cfg(feature = "host")]
pub(crate) mod host;
pub(crate) mod kernels;
pub(crate) mod lock;

use hipprim_config::arch::Backend;

use crate::error::{Error, Result};

/// A back end's calls, and the file that they were loaded from if they are not linked.
pub(crate) fn runtime(backend: Backend) -> Result<(abi::hipprim_runtime, &'static str)> {
    match backend {
        #[cfg(feature = "host")]
        Backend::Host => Ok((host::RUNTIME, "")),
        #[cfg(feature = "rocm")]
        Backend::Rocm => hip_library::load(),
        #[cfg(feature = "cuda")]
        Backend::Cuda => {
            unsafe extern "C" {
                fn hipprim_cuda_runtime(runtime: *mut abi::hipprim_runtime);
            }
            let mut runtime = std::mem::MaybeUninit::uninit();
            // SAFETY: `hip/runtime.hip` writes the whole struct.
            unsafe {
                hipprim_cuda_runtime(runtime.as_mut_ptr());
                Ok((runtime.assume_init(), ""))
            }
        }
        _ => Err(Error::BackendDisabled { backend }),
    }
}
