//! Lays out a scan's scratch, and launches it.

use std::ffi::c_void;
use std::{iter, ptr};

use hipprim_config::{Config, Shape, Sizes, Table};

use crate::functor::{Binding, State};
use crate::move_data::map_blocks;
use crate::runtime::Call;
use crate::scratch::Scratch;
use crate::sys::abi::{
    HIPPRIM_LOOK_BACK_RADIX, HIPPRIM_MAP_THREADS, hipprim_key_column, hipprim_mark_heads_params,
    hipprim_scan_params,
};
use crate::{Arch, Error, Layout, Result, ScanByKeyConfig};

const NEXT_TILE: &str = "next tile id";
const LOOK_BACK: &str = "look-back";
const HEADS: &str = "segment heads";

/// How the scan learns where segments start.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Segments {
    /// It compares built-in keys itself. `infinity` is 0 for integers.
    FromKeys { infinity: u64 },
    /// A user's equality marks them in the scratch first.
    Marked,
    /// They are marked in the output and summed, as one segment, which numbers them.
    Counted,
}

impl Segments {
    pub(super) fn of(equality: &Binding) -> Self {
        match equality.state {
            State::BuiltIn([infinity, _]) => Self::FromKeys { infinity },
            State::User(_) => Self::Marked,
        }
    }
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
    pub(super) op: Binding<'a>,
    pub(super) equality: Binding<'a>,
    pub(super) segments: Segments,
    pub(super) key_bytes: usize,
    pub(super) output_bytes: usize,
    pub(super) len: usize,
    pub(super) arch: &'a Arch,
    pub(super) chosen_config: Option<ScanByKeyConfig>,
}

impl ScanPlan<'_> {
    fn table(&self) -> &'static Table {
        self.op.kernels.table(self.arch)
    }

    fn sizes(&self) -> Sizes {
        let is_marked = Segments::of(&self.equality) == Segments::Marked;
        Sizes { key: if is_marked { 1 } else { self.key_bytes }, value: self.output_bytes }
    }

    pub(super) fn default_config(&self) -> ScanByKeyConfig {
        self.table().config(self.arch, self.sizes(), self.len as u64)
    }

    pub(super) fn built_configs(&self) -> Vec<ScanByKeyConfig> {
        self.table().built_configs(self.arch, self.sizes())
    }

    /// The 64-bit words of the tree in `hip/hipprim/grid/look_back.h`. A lone tile needs none.
    fn look_back_words(&self, tiles: usize) -> usize {
        let radix = HIPPRIM_LOOK_BACK_RADIX as usize;
        let levels = iter::successors((tiles > 1).then_some(tiles), |&nodes| {
            (nodes >= radix).then(|| nodes.div_ceil(radix))
        });
        levels.sum::<usize>() * self.output_bytes.div_ceil(4)
    }

    /// Also checks the config.
    pub(super) fn layout(&self) -> Result<Layout> {
        let tiles_of = |config: &ScanByKeyConfig, len: u64| len.div_ceil(config.tile() as u64);
        let tiles = match &self.chosen_config {
            Some(config) => {
                config.check(self.arch, self.sizes()).map(|()| tiles_of(config, self.len as u64))?
            }
            None => self.table().most_up_to(self.arch, self.sizes(), self.len as u64, tiles_of),
        };
        // Tile ids have 32 bits.
        let layout = u32::try_from(tiles).ok().and_then(|tiles| {
            Layout::sequence([
                Layout::aligned(NEXT_TILE, usize::from(tiles > 1), 8, 8),
                Layout::aligned(LOOK_BACK, self.look_back_words(tiles as usize), 8, 8),
                Layout::array(HEADS, self.len, usize::from(self.segments == Segments::Marked)),
            ])
        });
        layout.ok_or(Error::SizeOverflow { len: self.len })
    }

    /// # Safety
    ///
    /// `arrays` must have this plan's types and length, the output being the values or apart from
    /// them and the keys. `scratch` must have its layout's parts.
    pub(super) unsafe fn run(&self, call: &Call, arrays: Arrays, scratch: Scratch) -> Result<()> {
        let config = self.chosen_config.unwrap_or_else(|| self.default_config());
        let kernel = self.op.kernels.find(config.shape(), self.arch)?;
        let tiles = self.len.div_ceil(config.tile());
        let params = hipprim_scan_params {
            // SAFETY: passed on to the caller.
            keys: unsafe { self.prepare_keys(call, arrays, scratch)? },
            values: arrays.values,
            output: arrays.output,
            len: self.len as u64,
            tiles: tiles as u32,
            exclusive: arrays.init.is_some().into(),
            next_tile: scratch.part(NEXT_TILE).cast(),
            look_back: scratch.part(LOOK_BACK).cast(),
        };
        if tiles > 1 {
            // SAFETY: the look-back directly follows the counter's one word.
            unsafe {
                call.fill(params.next_tile.cast(), 1 + self.look_back_words(tiles), &[0; 8])?
            };
        }
        let functors =
            [self.op.state_pointer(), arrays.init.map_or(ptr::null(), |init| init.as_ptr().cast())];
        let tiles_per_launch = (config.size_limit as usize / config.tile()).max(1);
        for launched in (0..tiles).step_by(tiles_per_launch) {
            // SAFETY: all launches together have one block for each tile, and take ids from one counter.
            unsafe {
                call.launch(
                    kernel,
                    tiles_per_launch.min(tiles - launched),
                    config.block_size,
                    &params,
                    functors,
                )?
            };
        }
        Ok(())
    }

    /// # Safety
    ///
    /// As for `run`.
    unsafe fn prepare_keys(
        &self,
        call: &Call,
        arrays: Arrays,
        scratch: Scratch,
    ) -> Result<hipprim_key_column> {
        let column = |keys: *const c_void, bytes: usize, are_heads: bool, infinity: u64| {
            hipprim_key_column { keys, bytes: bytes as u32, are_heads: are_heads.into(), infinity }
        };
        let (marks, mark_bytes, keys) = match self.segments {
            Segments::FromKeys { infinity } => {
                return Ok(column(arrays.keys, self.key_bytes, false, infinity));
            }
            Segments::Marked => (scratch.part(HEADS), 1, column(scratch.part(HEADS), 1, true, 0)),
            Segments::Counted => {
                (arrays.output, self.output_bytes, column(ptr::null(), 0, false, 0))
            }
        };
        let kernel = self.equality.kernels.find(Shape::MarkHeads, self.arch)?;
        let params = hipprim_mark_heads_params {
            keys: arrays.keys,
            marks,
            len: self.len as u64,
            mark_bytes: mark_bytes as u32,
        };
        // SAFETY: `marks` has room for one mark of this size for each key.
        unsafe {
            call.launch(
                kernel,
                map_blocks(self.len),
                HIPPRIM_MAP_THREADS,
                &params,
                [self.equality.state_pointer(), ptr::null()],
            )?
        };
        Ok(keys)
    }
}
