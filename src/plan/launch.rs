//! Launching kernels.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::config::{Config, Sizes};
use hipprim_config::shape::{Shape, Tiled};

use super::configs::Configs;
use crate::error::Result;
use crate::runtime::call::Call;
use crate::sys::abi::{HIPPRIM_UNTILED_THREADS, hipprim_faults, hipprim_input, hipprim_launch};
use crate::sys::kernels::Kernel;
use crate::types::binding::{Binding, Fused};

/// The block size of the kernels that have no tile of their own.
pub(crate) const UNTILED_THREADS: usize = HIPPRIM_UNTILED_THREADS as usize;

/// Stands in for the record of faults in a launch that reports nothing.
pub(crate) const NO_FAULTS: hipprim_faults =
    hipprim_faults { claim: ptr::null_mut(), words: ptr::null_mut(), site: 0 };

impl Call<'_> {
    /// Launches one of `functor`'s kernels. `extra` is more of its state, such as an `init`.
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
        (functor, extra): (&Binding, *const c_void),
    ) -> Result<()> {
        if blocks == 0 {
            return Ok(());
        }
        let faults_of = |own: &Binding| {
            own.kernels.fallible_name.map_or(NO_FAULTS, |name| self.faults_of(name))
        };
        let input = functor.input.map(|Fused { map, arguments }| hipprim_input {
            arguments: *arguments,
            map: map.state_pointer(),
            faults: faults_of(map),
        });
        let launch = hipprim_launch {
            stream: self.raw_stream(),
            blocks: blocks as u64,
            threads,
            params: ptr::from_ref(params).cast(),
            functor: functor.state_pointer(),
            extra,
            faults: faults_of(functor),
            input: input.as_ref().map_or(ptr::null(), ptr::from_ref),
            #[cfg(feature = "host")]
            run_on_host: Some(crate::sys::host::run_grid),
            #[cfg(not(feature = "host"))]
            run_on_host: None,
            kernel: match kernel.code {
                Some((name, objects)) => self.loaded_kernel(name, objects)?,
                None => ptr::null_mut(),
            },
            run_on_amd: self.device().driver().calls.launch_kernel,
        };
        // SAFETY: passed on to the caller. The launcher copies its arguments before it returns.
        self.device().driver().check("launch a kernel", unsafe { (kernel.launch)(&launch) })
    }

    /// Finds one of `functor`'s kernels, and launches it with no second functor.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_shape<P>(
        &self,
        functor: &Binding,
        shape: Shape,
        [blocks, threads]: [usize; 2],
        params: &P,
    ) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.launch_with(functor, None, shape, [blocks, threads], params) }
    }

    /// The same, with the `init` of an operator if the kernel takes one.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_with<P>(
        &self,
        functor: &Binding,
        init: Option<&[u8]>,
        shape: Shape,
        [blocks, threads]: [usize; 2],
        params: &P,
    ) -> Result<()> {
        let kernel = functor.kernels.find(shape, self.device().arch())?;
        let init = init.map_or(ptr::null(), |init| init.as_ptr().cast());
        // SAFETY: passed on to the caller.
        unsafe { self.launch(kernel, blocks, threads as u32, params, (functor, init)) }
    }

    /// Launches a kernel whose shape begins with its threads and their items, with a block for each
    /// tile of `len` items.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_tiles<P>(
        &self,
        functor: &Binding,
        shape: Shape,
        len: usize,
        params: &P,
    ) -> Result<()> {
        let grid = [len.div_ceil(shape.tile()), shape.threads() as usize];
        // SAFETY: passed on to the caller.
        unsafe { self.launch_shape(functor, shape, grid, params) }
    }

    /// The same for an elementwise kernel, in the shape that the table gives it for `len` items.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_each<C: Config, P>(
        &self,
        functor: &Binding,
        kernel: Tiled<C>,
        len: usize,
        params: &P,
    ) -> Result<()> {
        let config = Configs::new(functor, self.device().arch(), Sizes::NONE).default_for(len);
        // SAFETY: passed on to the caller.
        unsafe { self.launch_tiles(functor, kernel.shape(&config), len, params) }
    }

    /// Launches a kernel that has no functor, and no tile of its own.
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
        unsafe { self.launch_shape(&Binding::none(), shape, [blocks, UNTILED_THREADS], params) }
    }
}
