//! The raw layer: the C ABI, the compiled kernels, and each back end's table of runtime calls.

#[allow(dead_code, missing_docs, non_camel_case_types, clippy::all)]
pub(crate) mod abi;
pub(crate) mod alignment;
#[cfg(feature = "host")]
pub(crate) mod host;
pub(crate) mod kernels;

use hipprim_config::arch::Backend;

#[cfg(any(feature = "rocm", feature = "cuda"))]
macro_rules! gpu_runtime {
    ($fill:ident) => {{
        unsafe extern "C" {
            fn $fill(runtime: *mut abi::hipprim_runtime);
        }
        let mut runtime = std::mem::MaybeUninit::uninit();
        // SAFETY: `hip/runtime.hip` writes the whole struct.
        unsafe {
            $fill(runtime.as_mut_ptr());
            runtime.assume_init()
        }
    }};
}

/// None if the back end's feature is off.
pub(crate) fn runtime(backend: Backend) -> Option<abi::hipprim_runtime> {
    match backend {
        #[cfg(feature = "host")]
        Backend::Host => Some(host::RUNTIME),
        #[cfg(feature = "rocm")]
        Backend::Rocm => Some(gpu_runtime!(hipprim_rocm_runtime)),
        #[cfg(feature = "cuda")]
        Backend::Cuda => Some(gpu_runtime!(hipprim_cuda_runtime)),
        _ => None,
    }
}
