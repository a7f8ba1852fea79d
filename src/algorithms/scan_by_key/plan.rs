//! Lays out a scan's scratch, and launches it.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::algorithms::scan_by_key as shapes;
use hipprim_config::algorithms::scan_by_key::config::ScanByKeyConfig;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::launch::map_blocks;
use crate::plan::layout::Layout;
use crate::plan::length::Length;
use crate::plan::look_back::LookBack;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_MAP_THREADS, hipprim_key_column, hipprim_mark_heads_params, hipprim_scan_params,
};
use crate::types::functor::{Binding, State};

/// How the scan learns where segments start.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heads {
    /// It compares built-in keys itself. `infinity` is 0 for integers.
    FromKeys { infinity: u64 },
    /// A user's equality marks them in the scratch first.
    Marked,
    /// They are marked in the output and summed, as one segment, which numbers them.
    Counted,
}

#[derive(Clone, Copy)]
pub(super) struct Arrays<'a> {
    pub(super) keys: *const c_void,
    pub(super) values: *const c_void,
    pub(super) output: *mut c_void,
    /// Makes the scan exclusive.
    pub(super) init: Option<&'a [u8]>,
}

pub(super) struct ScanPlan<'a> {
    op: Binding<'a>,
    equality: Binding<'a>,
    pub(super) heads: Heads,
    sizes: Sizes,
    len: usize,
    pub(super) configs: Configs<'a, ScanByKeyConfig>,
}

#[derive(Clone, Copy)]
pub(super) struct ScanSlots {
    look_back: LookBack,
    marks: Slot,
}

impl<'a> ScanPlan<'a> {
    /// `sizes` are those of a key and of an output.
    pub(super) fn new(
        op: Binding<'a>,
        equality: Binding<'a>,
        sizes: Sizes,
        len: usize,
        arch: &'a Arch,
        config: Option<ScanByKeyConfig>,
    ) -> Self {
        let (heads, sizes) = match equality.state {
            State::BuiltIn([infinity, _]) => (Heads::FromKeys { infinity }, sizes),
            State::User(_) => (Heads::Marked, Sizes { key: 1, ..sizes }),
        };
        Self { op, equality, heads, sizes, len, configs: Configs::new(&op, arch, sizes, config) }
    }

    /// Also checks the config.
    pub(super) fn layout(&self) -> Result<(Layout, ScanSlots)> {
        let tiles =
            self.configs.most_up_to(self.len, |config, len| len.div_ceil(config.tile() as u64))?;
        let mut parts = LayoutBuilder::new();
        let slots = ScanSlots {
            look_back: LookBack::new(&mut parts, tiles, self.sizes.value, self.len)?,
            marks: parts.array("segment heads", self.len, usize::from(self.heads == Heads::Marked)),
        };
        Ok((parts.finish(self.len)?, slots))
    }

    /// # Safety
    ///
    /// `arrays` and `length` must have this plan's types and length, the output being the values or
    /// apart from them and the keys. `slots` must be this plan's.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        arrays: Arrays,
        length: Length,
        (scratch, slots): (Scratch, ScanSlots),
    ) -> Result<()> {
        let config = self.configs.for_call(self.len)?;
        let kernel = self.op.kernels.find(shapes::scan(&config), self.configs.arch)?;
        let tiles = self.len.div_ceil(config.tile());
        // SAFETY: passed on to the caller.
        let mut params = unsafe {
            hipprim_scan_params {
                keys: self.prepare_keys(call, arrays, length, scratch.bytes_at(slots.marks))?,
                values: arrays.values,
                output: arrays.output,
                length: length.0,
                look_back: slots.look_back.reset(call, scratch, tiles)?,
                blocks_before: 0,
                exclusive: arrays.init.is_some().into(),
            }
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

    /// # Safety
    ///
    /// As for `run`, and `spare` must be the scratch's marks.
    unsafe fn prepare_keys(
        &self,
        call: &Call,
        arrays: Arrays,
        length: Length,
        spare: *mut c_void,
    ) -> Result<hipprim_key_column> {
        let column = |keys: *const c_void, bytes: usize, are_heads: bool, infinity: u64| {
            hipprim_key_column { keys, bytes: bytes as u32, are_heads: are_heads.into(), infinity }
        };
        let (marks, mark_bytes, keys) = match self.heads {
            Heads::FromKeys { infinity } => {
                return Ok(column(arrays.keys, self.sizes.key, false, infinity));
            }
            Heads::Marked => (spare, 1, column(spare, 1, true, 0)),
            Heads::Counted => (arrays.output, self.sizes.value, column(ptr::null(), 0, false, 0)),
        };
        let kernel = self.equality.kernels.find(shapes::MARK_HEADS, self.configs.arch)?;
        let params = hipprim_mark_heads_params {
            keys: arrays.keys,
            marks,
            length: length.0,
            mark_bytes: mark_bytes as u32,
        };
        let functors = [self.equality.state_pointer(), ptr::null()];
        // SAFETY: `marks` has room for one mark of this size for each key.
        unsafe {
            call.launch(kernel, map_blocks(self.len), HIPPRIM_MAP_THREADS, &params, functors)?
        };
        Ok(keys)
    }
}
