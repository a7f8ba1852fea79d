//! Launches a segmented sort: packs segments into tiles, sorts those, and merges the long segments.

use hipprim_config::algorithms::sort::segments::{
    PACK_SEGMENTS, RUNS, SPLIT_SEGMENTS, SegmentedSortConfig, UNDO_SEGMENTS,
};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use super::job::Job;
use crate::error::{Error, Result};
use crate::plan::boundaries::{NO_VERDICTS, Verdicts};
use crate::plan::configs::Configs;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::sys::abi::{
    HIPPRIM_LEVELS_PER_PASS, hipprim_long_segments, hipprim_long_tile, hipprim_packed_tile,
    hipprim_segment_sort_params, hipprim_segments, hipprim_sort_side,
};
use crate::types::binding::Binding;

const HEADER_WORDS: usize = size_of::<hipprim_long_segments>() / 8;

/// The scratch for any segments.
#[derive(Clone, Copy)]
pub(crate) struct SegmentTiles {
    config: SegmentedSortConfig,
    pack_len: usize,
    packed_tiles: Slot,
    long_segments: Slot<u64>,
    long_tiles: Slot,
    splits: Slot<u64>,
    /// None for offsets that need no check.
    verdicts: Option<Verdicts>,
}

/// How segments are packed into tiles.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    /// The most items in a packed tile.
    pub(crate) tile_len: usize,
    /// The most that [`windows`] gives for any length up to the call's.
    pub(crate) most_windows: usize,
}

/// Segments are packed one window of the input at a time. This is the most windows that there can be.
pub(crate) fn windows(len: u64, tile_len: usize) -> u64 {
    len.div_ceil(tile_len as u64 / 2)
}

/// What the CPU can tell of the segments.
struct Extents {
    longest: usize,
    window_len: usize,
    /// Of each window's two packed tiles, those that may hold anything.
    packed: usize,
    long_tiles: usize,
}

/// A long segment adds at most one tile to its whole ones.
fn most_long_tiles(len: usize, tile_len: usize) -> usize {
    if len > tile_len { 2 * (len / tile_len) } else { 0 }
}

impl Extents {
    fn of(segments: &hipprim_segments, len: usize, tile_len: usize, pack_len: usize) -> Self {
        if !segments.offsets.items.is_null() {
            // The spare eighth lets a short last segment share its window's tile.
            let window_len = pack_len - pack_len / 8;
            return Self {
                longest: len,
                window_len,
                packed: 2,
                long_tiles: most_long_tiles(len, tile_len),
            };
        }
        let longest = if segments.row_len == 0 { len } else { segments.row_len as usize };
        if longest <= tile_len {
            return Self {
                longest,
                window_len: tile_len / longest * longest,
                packed: 1,
                long_tiles: 0,
            };
        }
        let long_tiles =
            len / longest * longest.div_ceil(tile_len) + (len % longest).div_ceil(tile_len);
        Self {
            longest,
            window_len: longest,
            packed: 2,
            long_tiles: long_tiles.min(most_long_tiles(len, tile_len)),
        }
    }
}

impl SegmentTiles {
    /// `packing` is for segments from hipprim's own offsets, whose packed tiles go to another kernel first.
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        order: &Binding,
        sizes: Sizes,
        len: usize,
        packing: Option<Packing>,
        arch: &Arch,
    ) -> Result<Self> {
        let configs = Configs::<SegmentedSortConfig>::new(order, arch, sizes);
        let config = configs.default_for(len);
        let verdicts = packing.is_none().then(|| Verdicts::new(parts, len));
        let (pack_len, most_windows) = match packing {
            Some(Packing { tile_len, most_windows }) => (tile_len, most_windows),
            None => (config.tile(), configs.most_up_to(len, |own, len| windows(len, own.tile()))?),
        };
        let long_tiles =
            configs.most_up_to(len, |own, len| most_long_tiles(len as usize, own.tile()) as u64)?;
        // The kernels count tiles in 32 bits.
        u32::try_from(long_tiles).map_err(|_| Error::SizeOverflow { len })?;
        Ok(Self {
            config,
            pack_len,
            packed_tiles: parts.array(
                "packed tiles",
                2 * most_windows,
                size_of::<hipprim_packed_tile>(),
            ),
            long_segments: parts
                .words("long segments", if long_tiles > 0 { HEADER_WORDS } else { 0 }),
            long_tiles: parts.array("long tiles", long_tiles, size_of::<hipprim_long_tile>()),
            splits: parts.words("long splits", long_tiles * RUNS as usize),
            verdicts,
        })
    }

    /// `once_packed` may sort some of the packed tiles, whose number it is told, and empty them.
    ///
    /// # Safety
    ///
    /// The job must be sound and the one that this was laid out for, and free to read the offsets.
    /// `once_packed` must leave no packed tile longer than the sort's.
    pub(crate) unsafe fn run(
        &self,
        job: &Job,
        segments: hipprim_segments,
        once_packed: impl FnOnce(&hipprim_segment_sort_params, usize) -> Result<()>,
    ) -> Result<()> {
        let (Job { call, scratch, arrays, slots, .. }, len, tile_len) =
            (*job, job.length.most(), self.config.tile());
        if len == 0 {
            // SAFETY: passed on to the caller.
            return unsafe { call.check_offsets(segments, job.length) };
        }
        let mut check = call.offsets_check(&segments, len);
        check.verdicts = self.verdicts.map_or(NO_VERDICTS, |slot| slot.of(scratch, &segments));
        check.blocks = check.verdicts.count;
        let extents = Extents::of(&segments, len, tile_len, self.pack_len);
        let (windows, long_tiles) = (len.div_ceil(extents.window_len), extents.long_tiles);
        let params = hipprim_segment_sort_params {
            segments,
            check,
            length: job.length.0,
            input: hipprim_sort_side {
                keys: arrays.keys_in.cast_mut(),
                values: arrays.values_in.cast_mut(),
            },
            output: hipprim_sort_side { keys: job.keys_out(), values: arrays.values_out },
            other: hipprim_sort_side {
                keys: scratch.bytes_at(slots.keys),
                values: scratch.bytes_at(slots.values),
            },
            flip: bytemuck::cast(job.order.flip),
            window_len: extents.window_len as u64,
            windows: windows as u64,
            pack_len: self.pack_len as u64,
            packed_tiles: scratch.bytes_at(self.packed_tiles).cast(),
            long_segments: scratch.at(self.long_segments).cast(),
            long_tiles: scratch.bytes_at(self.long_tiles).cast(),
            room: long_tiles as u64,
            splits: scratch.at(self.splits),
            tile_len: tile_len as u32,
            passes_after: 0,
            key_bytes: job.sizes.key as u32,
            value_bytes: job.sizes.value as u32,
        };
        let find = |shape| job.order.kernels.find(shape, call.device().arch());
        let (sort, split, merge) = (
            find(self.config.sort(job.sizes))?,
            find(SPLIT_SEGMENTS)?,
            find(self.config.merge(job.sizes))?,
        );
        let levels = extents.longest.div_ceil(tile_len).next_power_of_two().ilog2();
        let (threads, units) = (sort.shape.threads(), call.device().compute_units());

        // SAFETY: the layout has room for the tiles of any segments, whose ends the kernels clamp.
        unsafe {
            call.clear_words(
                params.long_segments.cast(),
                if long_tiles > 0 { HEADER_WORDS } else { 0 },
            )?;
            call.launch_plain(
                PACK_SEGMENTS,
                windows.div_ceil(UNTILED_THREADS) + check.blocks as usize,
                &params,
            )?;
            once_packed(&params, extents.packed * windows)?;
            job.launch(sort, extents.packed * windows + long_tiles, threads, &params)?;
            for passes_after in (0..levels.div_ceil(HIPPRIM_LEVELS_PER_PASS)).rev() {
                let params = hipprim_segment_sort_params { passes_after, ..params };
                job.launch(
                    split,
                    (long_tiles / 4 + 1).min(4 * units),
                    UNTILED_THREADS as u32,
                    &params,
                )?;
                job.launch(merge, long_tiles.min(32 * units), threads, &params)?;
                if job.order.is_users() {
                    call.launch_plain(UNDO_SEGMENTS, units, &params)?;
                }
            }
        }
        Ok(())
    }
}
