//! Lays out and launches any scan: by key, or within given segments.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::algorithms::fold::scan as shapes;
use hipprim_config::algorithms::fold::scan_config::ScanByKeyConfig;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::look_back::LookBack;
use crate::plan::scratch::{LayoutBuilder, Scratch};
use crate::runtime::call::Call;
use crate::sys::abi::{
    hipprim_key_column, hipprim_scan_params, hipprim_segments, hipprim_verdicts,
};
use crate::sys::kernels::Kernel;
use crate::types::binding::Binding;
use crate::types::length::Length;

#[derive(Clone, Copy)]
pub(crate) struct ScanArrays<'a> {
    pub(crate) values: *const c_void,
    pub(crate) output: *mut c_void,
    /// Makes the scan exclusive.
    pub(crate) init: Option<&'a [u8]>,
    pub(crate) length: Length,
    pub(crate) verdicts: hipprim_verdicts,
}

pub(crate) struct ScanPlan<'a> {
    op: Binding<'a>,
    fold_bytes: usize,
    len: usize,
    pub(crate) configs: Configs<'a, ScanByKeyConfig>,
}

impl<'a> ScanPlan<'a> {
    /// `sizes` are those of a key as the kernel reads it, and of an output.
    pub(crate) fn new(
        op: Binding<'a>,
        sizes: Sizes,
        len: usize,
        arch: &'a Arch,
        config: Option<ScanByKeyConfig>,
    ) -> Self {
        let sizes = Sizes { value: op.held_bytes(sizes.value), ..sizes };
        Self {
            op,
            fold_bytes: sizes.value,
            len,
            configs: Configs::new(&op, arch, sizes).or_chosen(config),
        }
    }

    /// What scratch must have room for. Also checks the config.
    pub(crate) fn most_tiles(&self) -> Result<usize> {
        self.configs.most_up_to(self.len, |config, len| len.div_ceil(config.tile() as u64))
    }

    pub(crate) fn lay_out(&self, parts: &mut LayoutBuilder) -> Result<LookBack> {
        LookBack::new(parts, self.most_tiles()?, self.fold_bytes, self.len)
    }

    pub(crate) fn kernel(&self) -> Result<(&'static Kernel, ScanByKeyConfig)> {
        let config = self.configs.for_call(self.len)?;
        Ok((self.op.kernels.find(shapes::scan(&config), self.configs.arch)?, config))
    }

    /// # Safety
    ///
    /// `arrays` and `keys` must have this plan's types and length, the output being the values or
    /// apart from all. `segments` must be complete for its tiles, and `look_back` its own.
    pub(crate) unsafe fn run(
        &self,
        call: &Call,
        arrays: ScanArrays,
        keys: hipprim_key_column,
        segments: hipprim_segments,
        (scratch, look_back): (Scratch, LookBack),
    ) -> Result<()> {
        let (kernel, config) = self.kernel()?;
        let tiles = self.len.div_ceil(config.tile());
        let mut params = hipprim_scan_params {
            keys,
            segments,
            verdicts: arrays.verdicts,
            values: arrays.values,
            output: arrays.output,
            length: arrays.length.0,
            // SAFETY: passed on to the caller.
            look_back: unsafe { look_back.reset(call, scratch, tiles)? },
            blocks_before: 0,
            exclusive: arrays.init.is_some().into(),
        };
        let functors =
            [self.op.state_pointer(), arrays.init.map_or(ptr::null(), |init| init.as_ptr().cast())];
        let tiles_per_launch = (config.size_limit as usize / config.tile()).max(1);
        for launched in (0..tiles).step_by(tiles_per_launch) {
            params.blocks_before = launched as u32;
            let blocks = tiles_per_launch.min(tiles - launched);
            // SAFETY: all launches together have one block for each tile, and take ids from one counter.
            unsafe { call.launch(kernel, blocks, config.block_size, &params, functors)? };
        }
        Ok(())
    }
}
