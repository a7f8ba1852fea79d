//! Lays out and launches any scan: by key, or within given segments.

use std::mem;

use hipprim_config::algorithms::fold::scan as shapes;
use hipprim_config::algorithms::fold::scan_config::{ScanByKeyConfig, ScanRowsConfig};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::look_back::LookBack;
use crate::plan::scratch::{LayoutBuilder, Scratch};
use crate::runtime::call::Call;
use crate::runtime::slice::Span;
use crate::sys::abi::{hipprim_scan_params, hipprim_segments};
use crate::types::binding::Binding;
use crate::types::length::Length;
use crate::types::source::Source;

/// The parameters of a scan that has no keys, and no offsets yet. An `init` makes it exclusive.
pub(super) fn scan_params(
    values: &Source,
    output: &Span,
    segments: hipprim_segments,
    length: Length,
    init: Option<&[u8]>,
) -> hipprim_scan_params {
    hipprim_scan_params {
        segments,
        values: values.address(),
        output: output.address,
        length: length.0,
        exclusive: init.is_some().into(),
        // SAFETY: it holds only numbers and pointers.
        ..unsafe { mem::zeroed() }
    }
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

    pub(crate) fn lay_out(&self, parts: &mut LayoutBuilder, tiles: usize) -> Result<LookBack> {
        LookBack::new(parts, tiles, self.fold_bytes, self.len)
    }

    /// The configs of the kernel for short rows.
    pub(crate) fn of_short_rows(&self) -> Configs<'a, ScanRowsConfig> {
        Configs::new(&self.op, self.configs.arch, Sizes::of_value(self.fold_bytes))
    }

    /// The config for a call of `len` items, once it is known to have a kernel.
    pub(crate) fn config(&self, len: usize) -> Result<ScanByKeyConfig> {
        let config = self.configs.for_call(len)?;
        self.op.kernels.find(shapes::scan(&config), self.configs.arch).map(|_| config)
    }

    /// # Safety
    ///
    /// `params` and `init` must have this plan's types and length, the output being the values or apart
    /// from all. Any boundaries must have been found for `config`'s tiles, and `look_back` must have room for those.
    pub(crate) unsafe fn run(
        &self,
        call: &Call,
        config: &ScanByKeyConfig,
        mut params: hipprim_scan_params,
        init: Option<&[u8]>,
        (scratch, look_back): (Scratch, LookBack),
    ) -> Result<()> {
        let rows = self.len.div_ceil(params.segments.row_stride as usize);
        let tiles_per_row = (params.segments.row_len as usize).div_ceil(config.tile());
        // SAFETY: passed on to the caller.
        params.look_back = unsafe { look_back.start(call, scratch, [rows, tiles_per_row])? };
        let (tiles, most) =
            (rows * tiles_per_row, (config.size_limit as usize / config.tile()).max(1));
        for launched in (0..tiles).step_by(most) {
            params.blocks_before = launched as u32;
            let blocks = params.checking_blocks as usize + most.min(tiles - launched);
            let grid = [blocks, config.block_size as usize];
            // SAFETY: all launches together have one block for each tile, and take ids from one counter.
            unsafe { call.launch_with(&self.op, init, shapes::scan(config), grid, &params)? };
        }
        Ok(())
    }
}
