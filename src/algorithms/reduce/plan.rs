//! Lays out and launches a reduction of segments.

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use hipprim_config::algorithms::reduce as shapes;
use hipprim_config::algorithms::reduce::MAX_OUTPUT_BYTES;
use hipprim_config::arch::Arch;
use hipprim_config::shape::Shape;

use crate::algorithms::segments::Boundaries;
use crate::error::Result;
use crate::plan::kernels::target;
use crate::plan::length::Length;
use crate::plan::look_back::LookBack;
use crate::plan::operands::check_item_size;
use crate::plan::scratch::{LayoutBuilder, Scratch};
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_reduce_params, hipprim_segments};
use crate::types::functor::{Binding, Operator, output_bytes};

#[derive(Clone, Copy)]
pub(crate) struct Reduction<'a> {
    op: Binding<'a>,
    shape: Shape,
    tiles: usize,
    look_back: LookBack,
    boundaries: Boundaries,
}

#[derive(Clone, Copy)]
pub(crate) struct ReduceArrays<'a> {
    pub(crate) segments: hipprim_segments,
    pub(crate) values: *const c_void,
    pub(crate) output: *mut c_void,
    /// With none, no segment may be empty.
    pub(crate) init: Option<&'a [u8]>,
    pub(crate) length: Length,
}

impl<'a> Reduction<'a> {
    pub(crate) fn new<V: Pod>(
        parts: &mut LayoutBuilder,
        op: &'a impl Operator<V>,
        len: usize,
        arch: &Arch,
    ) -> Result<Self> {
        let bytes = output_bytes(op);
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
    /// `arrays` must have this plan's types and length, and the output an item for each segment.
    /// `scratch` must have the layout that this is part of.
    pub(crate) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        arrays: ReduceArrays,
    ) -> Result<()> {
        let Self { op, shape, tiles, .. } = *self;
        let ReduceArrays { segments, values, output, init, length } = arrays;
        let kernel = op.kernels.find(shape, call.device().arch())?;
        let functors = [op.state_pointer(), init.map_or(ptr::null(), |init| init.as_ptr().cast())];
        // SAFETY: there is a block for each tile; the rest is passed on to the caller.
        unsafe {
            let params = hipprim_reduce_params {
                segments: self.boundaries.find(
                    call,
                    scratch,
                    segments,
                    length,
                    [tiles, shape.tile()],
                )?,
                values,
                output,
                length: length.0,
                look_back: self.look_back.reset(call, scratch, tiles)?,
                has_init: init.is_some().into(),
            };
            call.launch(kernel, tiles, shape.threads(), &params, functors)
        }
    }
}
