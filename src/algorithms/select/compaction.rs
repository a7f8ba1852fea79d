//! Lays out and launches the kernel that moves marked items together, and describes their runs.

use std::ptr;

use hipprim_config::algorithms::select::compact::SelectConfig;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;
use hipprim_config::shape::Shape;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::launch::NO_FAULTS;
use crate::plan::look_back::LookBack;
use crate::plan::operands::{Words, check_one_item};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::runtime::operand::Operand;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::sys::abi::{
    hipprim_compact_params, hipprim_faults, hipprim_key_column, hipprim_look_back,
    hipprim_run_marks,
};
use crate::types::binding::Binding;
use crate::types::index::{Index, IndexType, NO_INDICES};
use crate::types::length::Length;

#[derive(Clone, Copy)]
pub(crate) struct Compaction {
    shape: Shape,
    tiles: usize,
    /// The words of run marks to make room for, which is enough for every shorter length too.
    mark_words: usize,
    look_back: LookBack,
}

/// Parameters that ask for no output yet.
pub(crate) fn marked_by(marks: hipprim_key_column, length: Length) -> hipprim_compact_params {
    hipprim_compact_params {
        marks,
        marks_first: 0,
        length: length.0,
        look_back: hipprim_look_back {
            next_tile: ptr::null_mut(),
            tree: ptr::null_mut(),
            tiles: 0,
        },
        items: ptr::null(),
        output: ptr::null_mut(),
        word_bytes: 1,
        words_per_item: 0,
        others_from: NO_INDICES,
        has_starts: 0,
        starts: NO_INDICES,
        lengths: NO_INDICES,
        ids: NO_INDICES,
        count: NO_INDICES,
        ranked: ptr::null_mut(),
        room: 0,
        faults: NO_FAULTS,
    }
}

/// Parameters for marks that start runs. The first item always starts one.
pub(crate) fn runs_of(heads: hipprim_key_column, length: Length) -> hipprim_compact_params {
    hipprim_compact_params { marks_first: 1, ..marked_by(heads, length) }
}

impl hipprim_compact_params {
    /// Also moves the marked `items`, as far as they fit in `output`.
    pub(crate) fn moving(self, items: &Span, output: &Span) -> Self {
        let words = Words::of(items.item_bytes, &[items.address, output.address]);
        Self {
            items: items.address,
            output: output.address,
            word_bytes: words.word_bytes,
            words_per_item: words.words_per_item as u32,
            room: output.len as u64,
            ..self
        }
    }
}

/// What a call does with results that its output cannot hold.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Excess {
    #[default]
    IsError,
    IsDropped,
}

impl Excess {
    pub(crate) fn faults(self, call: &Call, output: &'static str) -> hipprim_faults {
        match self {
            Self::IsError => call.faults_of(output),
            Self::IsDropped => NO_FAULTS,
        }
    }
}

/// Checks the output that takes the number of marks among `len` items.
pub(crate) fn count_operand<I: Index>(count: &DeviceSlice<I>, len: usize) -> Result<Operand<'_>> {
    let operand = ("count", count.span());
    IndexType::of::<I>().check_holds(len).and(check_one_item(&operand)).map(|()| operand)
}

impl Compaction {
    pub(crate) fn new(parts: &mut LayoutBuilder, len: usize, arch: &Arch) -> Result<Self> {
        const TALLY_BYTES: usize = 16;
        let configs = Configs::<SelectConfig>::new(&Binding::none(), arch, Sizes::NONE);
        // The input's end is a position too.
        let tiles = |config: &SelectConfig, len: u64| len / config.shape().tile() as u64 + 1;
        let mark_words =
            |config: &SelectConfig, len| tiles(config, len) * (config.shape().tile() as u64 / 64);
        let config = configs.default_for(len);
        Ok(Self {
            shape: config.shape(),
            tiles: tiles(&config, len as u64) as usize,
            mark_words: configs.most_up_to(len, mark_words)?,
            look_back: LookBack::new(parts, configs.most_up_to(len, tiles)?, TALLY_BYTES, len)?,
        })
    }

    /// Makes room for the `ranked` output, which tells a reduction where the runs start.
    pub(crate) fn lay_out_marks(&self, parts: &mut LayoutBuilder) -> Slot {
        parts.array("run marks", self.mark_words, size_of::<hipprim_run_marks>())
    }

    /// # Safety
    ///
    /// The inputs must have this plan's length, the outputs the room that `params` says, and items at
    /// most `MAX_TILED_ITEM_BYTES`. `scratch` must have the layout that this is part of.
    pub(crate) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        params: hipprim_compact_params,
    ) -> Result<()> {
        let grid = [self.tiles, self.shape.threads() as usize];
        // SAFETY: there is a block for each tile; the rest is passed on to the caller.
        unsafe {
            let look_back = self.look_back.reset(call, scratch, self.tiles)?;
            let params = hipprim_compact_params { look_back, ..params };
            call.launch_shape(&Binding::none(), self.shape, grid, &params)
        }
    }
}
