//! Lays out and launches the kernel that moves marked items together, and describes their runs.

use std::{mem, ptr};

use hipprim_config::algorithms::select::compact::{LEAST_TILE, SelectConfig};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::launch::NO_FAULTS;
use crate::plan::look_back::LookBack;
use crate::plan::operands::check_one_item;
use crate::plan::scratch::{LayoutBuilder, Scratch};
use crate::runtime::call::Call;
use crate::runtime::operand::Operand;
use crate::runtime::slice::DeviceSlice;
use crate::sys::abi::{hipprim_compact_params, hipprim_faults, hipprim_key_column};
use crate::types::binding::Binding;
use crate::types::index::{Index, IndexType};
use crate::types::length::Length;

#[derive(Clone, Copy)]
pub(crate) struct Compaction {
    len: usize,
    look_back: LookBack,
}

/// Parameters that ask for no output yet.
pub(crate) fn marked_by(marks: hipprim_key_column, length: Length) -> hipprim_compact_params {
    hipprim_compact_params {
        marks,
        length: length.0,
        // SAFETY: it holds only numbers and pointers.
        ..unsafe { mem::zeroed() }
    }
}

/// Parameters for marks that start runs. The first item always starts one.
pub(crate) fn runs_of(heads: hipprim_key_column, length: Length) -> hipprim_compact_params {
    hipprim_compact_params { marks_first: 1, ..marked_by(heads, length) }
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

/// The input's end is a position too.
fn tiles_of(len: usize, tile: usize) -> usize {
    len / tile + 1
}

impl Compaction {
    /// Makes room for the kernel of flags and keys.
    pub(crate) fn new(parts: &mut LayoutBuilder, len: usize, arch: &Arch) -> Result<Self> {
        let tiles =
            |config: &SelectConfig, len| tiles_of(len as usize, config.shape().tile()) as u64;
        let most = Configs::new(&Binding::none(), arch, Sizes::NONE).most_up_to(len, tiles)?;
        Self::with_room(parts, len, most)
    }

    /// Makes room for the kernel of any predicate or map, which may have been built with another table.
    pub(crate) fn for_predicates(parts: &mut LayoutBuilder, len: usize) -> Result<Self> {
        Self::with_room(parts, len, tiles_of(len, LEAST_TILE))
    }

    fn with_room(parts: &mut LayoutBuilder, len: usize, tiles: usize) -> Result<Self> {
        const TALLY_BYTES: usize = 16;
        Ok(Self { len, look_back: LookBack::new(parts, tiles, TALLY_BYTES, len)? })
    }

    /// Runs the kernel of flags and keys.
    ///
    /// # Safety
    ///
    /// As for [`run_with`](Self::run_with).
    pub(crate) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        params: hipprim_compact_params,
    ) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.run_with(call, scratch, &Binding::none(), &[params]) }
    }

    /// Runs `marker`'s kernel once for each of `passes`, which must all have the same marks. Those after
    /// the first find every tile's count ready, so their tiles wait for no other.
    ///
    /// # Safety
    ///
    /// The inputs must have this plan's length, the outputs the room that the parameters say, and items
    /// at most `MAX_TILED_ITEM_BYTES`. `scratch` must have the layout that this is part of.
    pub(crate) unsafe fn run_with(
        &self,
        call: &Call,
        scratch: Scratch,
        marker: &Binding,
        passes: &[hipprim_compact_params],
    ) -> Result<()> {
        let configs = Configs::<SelectConfig>::new(marker, call.device().arch(), Sizes::NONE);
        let shape = configs.default_for(self.len).shape();
        let grid = [tiles_of(self.len, shape.tile()), shape.threads() as usize];
        // SAFETY: there is a block for each tile; the rest is passed on to the caller.
        unsafe {
            let mut look_back = self.look_back.start(call, scratch, [1, grid[0]])?;
            for &params in passes {
                call.launch_shape(
                    marker,
                    shape,
                    grid,
                    &hipprim_compact_params { look_back, ..params },
                )?;
                look_back.next_tile = ptr::null_mut();
            }
        }
        Ok(())
    }
}
