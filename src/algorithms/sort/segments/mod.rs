//! Launches a segmented sort: packs segments into tiles, sorts those, and merges the long segments.

mod merger;

use hipprim_config::algorithms::sort::segments::{PACK_SEGMENTS, SegmentedSortConfig};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

pub(super) use self::merger::Merger;
use super::job::Job;
use crate::error::Result;
use crate::plan::boundaries::{NO_VERDICTS, Verdicts};
use crate::plan::configs::Configs;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::sys::abi::{hipprim_packed_tile, hipprim_segment_sort_params, hipprim_segments};
use crate::types::binding::Binding;

/// The scratch for any segments.
#[derive(Clone, Copy)]
pub(crate) struct SegmentTiles {
    /// None for offsets that need no check.
    verdicts: Option<Verdicts>,
    packed_tiles: Slot,
    merger: Merger,
}

/// What the CPU can tell of the segments.
struct Extents {
    longest: usize,
    window_len: usize,
    /// Of each window's two packed tiles, those that may hold anything.
    packed: usize,
    /// Not 0 if a window is one tile of rows, so that nothing needs packing.
    rows_per_window: usize,
    long_tiles: usize,
}

/// A long segment adds at most one tile to its whole ones.
fn most_long_tiles(len: usize, tile_len: usize) -> usize {
    if len > tile_len { 2 * (len / tile_len) } else { 0 }
}

impl Extents {
    fn of(segments: &hipprim_segments, len: usize, tile_len: usize) -> Self {
        if !segments.offsets.items.is_null() {
            // The spare eighth lets a short last segment share its window's tile.
            let window_len = tile_len - tile_len / 8;
            return Self {
                longest: len,
                window_len,
                packed: 2,
                rows_per_window: 0,
                long_tiles: most_long_tiles(len, tile_len),
            };
        }
        let (longest, stride) = (segments.row_len as usize, segments.row_stride as usize);
        if longest <= tile_len {
            // A tile is one stretch of the input, so it cannot skip the items between rows.
            let rows_per_window = if stride == longest { tile_len / longest } else { 1 };
            let window_len = rows_per_window * stride;
            return Self { longest, window_len, packed: 1, rows_per_window, long_tiles: 0 };
        }
        let long_tiles = len / stride * longest.div_ceil(tile_len)
            + (len % stride).min(longest).div_ceil(tile_len);
        Self {
            longest,
            window_len: stride,
            packed: 2,
            rows_per_window: 0,
            long_tiles: long_tiles.min(most_long_tiles(len, tile_len)),
        }
    }
}

impl SegmentTiles {
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        order: &Binding,
        sizes: Sizes,
        len: usize,
        are_checked: bool,
        arch: &Arch,
    ) -> Result<Self> {
        let configs = Configs::<SegmentedSortConfig>::new(order, arch, sizes);
        // Segments are packed one window of the input at a time, and a window has over half a tile.
        let windows = configs.most_up_to(len, |own, len| len.div_ceil(own.tile() as u64 / 2))?;
        Ok(Self {
            verdicts: are_checked.then(|| Verdicts::new(parts, len)),
            packed_tiles: parts.array(
                "packed tiles",
                2 * windows,
                size_of::<hipprim_packed_tile>(),
            ),
            merger: Merger::new(parts, order, sizes, len, most_long_tiles, arch)?,
        })
    }

    /// # Safety
    ///
    /// The job must be sound and the one that this was laid out for, and free to read the offsets.
    pub(crate) unsafe fn run(&self, job: &Job, segments: hipprim_segments) -> Result<()> {
        let (call, scratch, len) = (job.call, job.scratch, job.length.most());
        if len == 0 {
            if self.verdicts.is_none() {
                return Ok(());
            }
            // SAFETY: passed on to the caller.
            return unsafe { call.check_offsets(segments, job.length) };
        }
        let mut check = call.offsets_check(&segments, len);
        check.verdicts = self.verdicts.map_or(NO_VERDICTS, |slot| slot.of(scratch, &segments));
        check.blocks = check.verdicts.count;
        let extents = Extents::of(&segments, len, self.merger.tile_len());
        let windows = len.div_ceil(extents.window_len);
        let params = hipprim_segment_sort_params {
            segments,
            check,
            window_len: extents.window_len as u64,
            windows: windows as u64,
            rows_per_window: extents.rows_per_window as u64,
            packed_tiles: scratch.bytes_at(self.packed_tiles).cast(),
            ..self.merger.params(job, extents.long_tiles)
        };
        let packers = windows.div_ceil(UNTILED_THREADS) + check.blocks as usize;
        // SAFETY: the layout has room for the tiles of any segments, whose ends the kernels clamp.
        unsafe {
            merger::clear_list(call, &params.merged)?;
            if extents.rows_per_window == 0 {
                call.launch_plain(PACK_SEGMENTS, packers, &params)?;
            }
            self.merger.run(job, &params, extents.packed * windows, extents.longest, 32)
        }
    }
}
