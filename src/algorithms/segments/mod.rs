//! What goes before any kernel that takes segments.

use hipprim_config::algorithms::segments::COUNT_BOUNDARIES;

use crate::error::Result;
use crate::plan::length::Length;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{HIPPRIM_MAP_THREADS, hipprim_count_boundaries_params, hipprim_segments};

/// The scratch in which a kernel's tiles find their offsets.
#[derive(Clone, Copy)]
pub(crate) struct Boundaries(Slot<u64>);

impl Boundaries {
    /// Room for up to `tiles`.
    pub(crate) fn new(parts: &mut LayoutBuilder, tiles: usize) -> Self {
        Self(parts.words("boundaries", tiles + 1))
    }

    /// Completes `segments` for a kernel with that many tiles of `tile_len` items.
    ///
    /// # Safety
    ///
    /// The call must be free to read the offsets, and `scratch` must have room for `tiles`.
    pub(crate) unsafe fn find(
        &self,
        call: &Call,
        scratch: Scratch,
        segments: hipprim_segments,
        length: Length,
        [tiles, tile_len]: [usize; 2],
    ) -> Result<hipprim_segments> {
        let segments = hipprim_segments { before_tile: scratch.at(self.0), ..segments };
        if !segments.offsets.items.is_null() {
            let params = hipprim_count_boundaries_params {
                segments,
                length: length.0,
                tiles: tiles as u64,
                tile_len: tile_len as u64,
            };
            // SAFETY: there is a thread for each word of the scratch's array.
            unsafe {
                call.launch_plain(
                    COUNT_BOUNDARIES,
                    tiles / HIPPRIM_MAP_THREADS as usize + 1,
                    &params,
                )?
            };
        }
        Ok(segments)
    }
}
