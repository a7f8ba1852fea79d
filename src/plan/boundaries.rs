//! Checks offsets, and finds each tile's for the kernel that follows.

use std::ptr;

use hipprim_config::algorithms::shared::boundaries::COUNT_BOUNDARIES;

use crate::error::Result;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_BOUNDARY_TILES, HIPPRIM_CHECK_BATCH, hipprim_count_boundaries_params,
    hipprim_offsets_check, hipprim_segments, hipprim_verdicts,
};
use crate::types::length::Length;

/// This many blocks read offsets at memory speed. Each leaves a byte that a later kernel's waves
/// may read.
const MOST_CHECKERS: usize = 512;

/// Stands in for the verdicts where a kernel need not know what the check found.
pub(crate) const NO_VERDICTS: hipprim_verdicts =
    hipprim_verdicts { bytes: ptr::null_mut(), count: 0 };

/// The scratch in which the check of the offsets leaves what it found.
#[derive(Clone, Copy)]
pub(crate) struct Verdicts(Slot<u64>);

impl Verdicts {
    /// With no items there is nothing to protect.
    pub(crate) fn new(parts: &mut LayoutBuilder, len: usize) -> Self {
        Self(parts.words("offset checks", if len > 0 { MOST_CHECKERS / 8 } else { 0 }))
    }

    pub(crate) fn of(&self, scratch: Scratch, segments: &hipprim_segments) -> hipprim_verdicts {
        let bytes = scratch.at(self.0).cast::<u8>();
        hipprim_verdicts { bytes, count: if bytes.is_null() { 0 } else { checkers(segments) } }
    }
}

/// Their verdicts fill whole words.
fn checkers(segments: &hipprim_segments) -> u32 {
    if segments.offsets.items.is_null() {
        return 0;
    }
    let blocks =
        segments.count.most as usize / (UNTILED_THREADS * HIPPRIM_CHECK_BATCH as usize) + 1;
    blocks.next_multiple_of(8).min(MOST_CHECKERS) as u32
}

/// The scratch in which a kernel's tiles find their offsets.
#[derive(Clone, Copy)]
pub(crate) struct Boundaries(Slot<u64>);

impl Boundaries {
    /// Makes room for up to `tiles`.
    pub(crate) fn new(parts: &mut LayoutBuilder, tiles: usize) -> Self {
        Self(parts.words("boundaries", tiles + 1))
    }

    /// Checks the offsets of `segments`, if they have any, and leaves the `verdicts`. Returns how many
    /// lie before each of so many tiles of `tile_len` items.
    ///
    /// # Safety
    ///
    /// The call must be free to read the offsets and to write the verdicts. `scratch` must have room
    /// for `tiles`.
    pub(crate) unsafe fn find(
        &self,
        call: &Call,
        scratch: Scratch,
        segments: hipprim_segments,
        length: Length,
        [tiles, tile_len]: [usize; 2],
        verdicts: hipprim_verdicts,
    ) -> Result<*const u64> {
        if segments.offsets.items.is_null() {
            return Ok(ptr::null());
        }
        let mut params = hipprim_count_boundaries_params {
            before_tile: scratch.at(self.0),
            tiles: tiles as u64,
            tile_len: tile_len as u64,
            ..call.only_checking(segments, length)
        };
        params.check.verdicts = verdicts;
        let blocks = tiles / HIPPRIM_BOUNDARY_TILES as usize + 1 + params.check.blocks as usize;
        // SAFETY: there is a wave for each word of the scratch's array.
        unsafe { call.launch_plain(COUNT_BOUNDARIES, blocks, &params)? };
        Ok(params.before_tile)
    }
}

impl Call<'_> {
    /// What a launch needs in order to check the offsets of `segments`, in an array of `len` items.
    pub(crate) fn offsets_check(
        &self,
        segments: &hipprim_segments,
        len: usize,
    ) -> hipprim_offsets_check {
        hipprim_offsets_check {
            faults: self.faults_of("offsets"),
            array_len: len as u64,
            blocks: checkers(segments),
            verdicts: NO_VERDICTS,
        }
    }

    /// For a call that has nothing else to launch.
    ///
    /// # Safety
    ///
    /// The call must be free to read the offsets.
    pub(crate) unsafe fn check_offsets(
        &self,
        segments: hipprim_segments,
        length: Length,
    ) -> Result<()> {
        let params = self.only_checking(segments, length);
        // SAFETY: all the blocks are checking ones, which write nothing but a fault.
        unsafe { self.launch_plain(COUNT_BOUNDARIES, params.check.blocks as usize, &params) }
    }

    fn only_checking(
        &self,
        segments: hipprim_segments,
        length: Length,
    ) -> hipprim_count_boundaries_params {
        hipprim_count_boundaries_params {
            segments,
            length: length.0,
            before_tile: ptr::null_mut(),
            tiles: 0,
            tile_len: 0,
            check: self.offsets_check(&segments, length.most()),
        }
    }
}
