//! Lays out and launches a reduction of segments.

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use hipprim_config::algorithms::reduce as shapes;
use hipprim_config::algorithms::reduce::MAX_OUTPUT_BYTES;
use hipprim_config::arch::Arch;
use hipprim_config::shape::Shape;

use crate::error::Result;
use crate::plan::boundaries::{Also, Boundaries};
use crate::plan::look_back::LookBack;
use crate::plan::operands::check_item_size;
use crate::plan::scratch::{LayoutBuilder, Scratch};
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_INIT_WORDS, hipprim_reduce_params, hipprim_run_marks, hipprim_segments,
};
use crate::sys::kernels::target;
use crate::types::functor::{Binding, Operator, output_bytes};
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
        let shape = shapes::reduce_segments(target(arch), bytes);
        // The input's end is a position too.
        let tiles = len / shape.tile() + 1;
        let look_back = LookBack::new(parts, tiles, bytes, len)?;
        Ok(Self {
            op: op.binding(),
            shape,
            tiles,
            look_back,
            boundaries: Boundaries::new(parts, tiles),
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
