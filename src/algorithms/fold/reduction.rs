//! Lays out and launches a reduction of segments.

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use hipprim_config::algorithms::fold::reduce::{MAX_OUTPUT_BYTES, REDUCE_SEGMENTS, ReduceConfig};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;
use hipprim_config::shape::Shape;

use crate::error::Result;
use crate::plan::boundaries::{Also, Boundaries};
use crate::plan::configs::Configs;
use crate::plan::look_back::LookBack;
use crate::plan::operands::check_item_size;
use crate::plan::scratch::{LayoutBuilder, Scratch};
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_INIT_WORDS, hipprim_reduce_params, hipprim_run_marks, hipprim_segments,
};
use crate::types::binding::Binding;
use crate::types::functor::{Operator, output_bytes};
use crate::types::length::Length;
use crate::types::segments::Segments;

const _: () = assert!(MAX_OUTPUT_BYTES <= 4 * HIPPRIM_INIT_WORDS as usize);

#[derive(Clone, Copy)]
pub(crate) struct Reduction<'a> {
    op: Binding<'a>,
    shape: Shape,
    tiles: usize,
    look_back: LookBack,
    boundaries: Boundaries,
}

/// What is folded into each output.
#[derive(Clone, Copy)]
pub(crate) enum Groups<'a> {
    Segments {
        segments: hipprim_segments,
        init: &'a [u8],
    },
    /// The first `room` of them.
    Runs {
        marks: *const hipprim_run_marks,
        room: usize,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct ReduceArrays<'a> {
    pub(crate) groups: Groups<'a>,
    pub(crate) values: *const c_void,
    pub(crate) output: *mut c_void,
    pub(crate) length: Length,
}

impl<'a> Reduction<'a> {
    pub(crate) fn new<V: Pod>(
        parts: &mut LayoutBuilder,
        op: &'a impl Operator<V>,
        len: usize,
        arch: &Arch,
    ) -> Result<Self> {
        let bytes = op.binding().held_bytes(output_bytes(op));
        check_item_size("output", bytes, MAX_OUTPUT_BYTES)?;
        let configs = Configs::new(&op.binding(), arch, Sizes::of_value(bytes));
        // The input's end is a position too.
        let tiles = |config: &ReduceConfig, len: u64| len / config.tile() as u64 + 1;
        let (config, most_tiles) = (configs.default_for(len), configs.most_up_to(len, tiles)?);
        Ok(Self {
            op: op.binding(),
            shape: REDUCE_SEGMENTS.shape(&config),
            tiles: tiles(&config, len as u64) as usize,
            look_back: LookBack::new(parts, most_tiles, bytes, len)?,
            boundaries: Boundaries::new(parts, most_tiles),
        })
    }

    /// # Safety
    ///
    /// `arrays` must have this plan's types and length, and the output an item for each group.
    /// `scratch` must have the layout that this is part of.
    pub(crate) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        arrays: ReduceArrays,
    ) -> Result<()> {
        let Self { op, shape, tiles, .. } = *self;
        let ReduceArrays { groups, values, output, length } = arrays;
        let (segments, init, runs, room) = match groups {
            Groups::Segments { segments, init } => (segments, init, ptr::null(), 0),
            Groups::Runs { marks, room } => {
                (Segments::ONE.describe(length.most())?, &[][..], marks, room)
            }
        };
        let kernel = op.kernels.find(shape, call.device().arch())?;
        let functors =
            [op.state_pointer(), if init.is_empty() { ptr::null() } else { init.as_ptr().cast() }];
        // SAFETY: there is a block for each tile; the rest is passed on to the caller.
        unsafe {
            let params = hipprim_reduce_params {
                segments: self.boundaries.find(
                    call,
                    scratch,
                    segments,
                    length,
                    [tiles, shape.tile()],
                    Also::FoldEmpties { output, init },
                )?,
                values,
                output,
                length: length.0,
                look_back: self.look_back.reset(call, scratch, tiles)?,
                runs,
                room: room as u64,
            };
            call.launch(kernel, tiles, shape.threads(), &params, functors)
        }
    }
}
