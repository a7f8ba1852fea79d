//! Launching kernels.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::shape::Shape;

use crate::error::Result;
use crate::runtime::call::Call;
use crate::sys::abi::{HIPPRIM_MAP_ITEMS, HIPPRIM_MAP_THREADS, hipprim_faults, hipprim_launch};
use crate::sys::kernels::{Kernel, built_in};
use crate::types::functor::Binding;

/// For a launch that reports nothing.
pub(crate) const NO_FAULTS: hipprim_faults =
    hipprim_faults { claim: ptr::null_mut(), words: ptr::null_mut(), site: 0 };

/// The blocks that a kernel of `hip/hipprim/grid/map.h` needs.
pub(crate) fn map_blocks(len: usize) -> usize {
    len.div_ceil((HIPPRIM_MAP_THREADS * HIPPRIM_MAP_ITEMS) as usize)
}

impl Call<'_> {
    /// `functors` are the launch's `functor` and `extra`.
    ///
    /// # Safety
    ///
    /// `kernel` must be built for this device and take these arguments, and the grid and the memory
    /// that they describe must be as it expects.
    pub(crate) unsafe fn launch<P>(
        &self,
        kernel: &Kernel,
        blocks: usize,
        threads: u32,
        params: &P,
        functors: [*const c_void; 2],
    ) -> Result<()> {
        if blocks == 0 {
            return Ok(());
        }
        let launch = hipprim_launch {
            stream: self.raw_stream(),
            blocks: blocks as u64,
            threads,
            params: ptr::from_ref(params).cast(),
            functor: functors[0],
            extra: functors[1],
            faults: kernel.fallible_functor.map_or(NO_FAULTS, |name| self.faults_of(name)),
            #[cfg(feature = "host")]
            run_on_host: Some(crate::sys::host::run_grid),
            #[cfg(not(feature = "host"))]
            run_on_host: None,
        };
        // SAFETY: passed on to the caller. The launcher copies its arguments before it returns.
        self.device().driver().check("launch a kernel", unsafe { (kernel.launch)(&launch) })
    }

    /// For a kernel of `functor`'s with the threads of `hip/hipprim/grid/map.h`.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_map<P>(
        &self,
        functor: &Binding,
        shape: Shape,
        blocks: usize,
        params: &P,
    ) -> Result<()> {
        let kernel = functor.kernels.find(shape, self.device().arch())?;
        // SAFETY: passed on to the caller.
        unsafe {
            self.launch(
                kernel,
                blocks,
                HIPPRIM_MAP_THREADS,
                params,
                [functor.state_pointer(), ptr::null()],
            )
        }
    }

    /// The same for one that takes no functor.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_plain<P>(
        &self,
        shape: Shape,
        blocks: usize,
        params: &P,
    ) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe {
            self.launch_map(&Binding::built_in(built_in::NO_FUNCTOR, [0; 2]), shape, blocks, params)
        }
    }
}
