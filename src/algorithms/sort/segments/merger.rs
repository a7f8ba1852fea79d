//! Sorts the tiles that an earlier kernel has listed, and merges those of each long segment.

use std::mem;

use hipprim_config::algorithms::sort::segments::{
    RUNS, SPLIT_SEGMENTS, SegmentedSortConfig, UNDO_SEGMENTS,
};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::algorithms::sort::job::Job;
use crate::error::{Error, Result};
use crate::plan::configs::Configs;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_LEVELS_PER_PASS, hipprim_long_list, hipprim_long_segments, hipprim_long_tile,
    hipprim_segment_sort_params,
};
use crate::types::binding::Binding;

const HEADER_WORDS: usize = size_of::<hipprim_long_segments>() / 8;

#[derive(Clone, Copy)]
pub(crate) struct Merger {
    config: SegmentedSortConfig,
    header: Slot<u64>,
    tiles: Slot,
    splits: Slot<u64>,
}

/// # Safety
///
/// The list must be a [`Merger`]'s.
pub(super) unsafe fn clear_list(call: &Call, list: &hipprim_long_list) -> Result<()> {
    // SAFETY: a list with any room has a header.
    unsafe { call.clear_words(list.header.cast(), if list.room > 0 { HEADER_WORDS } else { 0 }) }
}

impl Merger {
    /// `most_tiles` gives the long segments' tiles for an input's length and a tile's.
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        order: &Binding,
        sizes: Sizes,
        len: usize,
        most_tiles: impl Fn(usize, usize) -> usize,
        arch: &Arch,
    ) -> Result<Self> {
        let configs = Configs::<SegmentedSortConfig>::new(order, arch, sizes);
        let tiles =
            configs.most_up_to(len, |own, len| most_tiles(len as usize, own.tile()) as u64)?;
        // The kernels count tiles in 32 bits.
        u32::try_from(tiles).map_err(|_| Error::SizeOverflow { len })?;
        Ok(Self {
            config: configs.default_for(len),
            header: parts.words("long segments", if tiles > 0 { HEADER_WORDS } else { 0 }),
            tiles: parts.array("long tiles", tiles, size_of::<hipprim_long_tile>()),
            splits: parts.words("long splits", tiles * RUNS as usize),
        })
    }

    pub(crate) fn tile_len(&self) -> usize {
        self.config.tile()
    }

    /// The parameters for up to `room` tiles of long segments, and for no packed tiles.
    pub(crate) fn params(&self, job: &Job, room: usize) -> hipprim_segment_sort_params {
        let ([input, output, other], scratch) = (job.sides(), job.scratch);
        hipprim_segment_sort_params {
            length: job.length.0,
            input,
            output,
            other,
            flip: bytemuck::cast(job.order.flip),
            merged: hipprim_long_list {
                header: scratch.at(self.header).cast(),
                tiles: scratch.bytes_at(self.tiles).cast(),
                room: room as u64,
                tile_len: self.tile_len() as u32,
            },
            splits: scratch.at(self.splits),
            key_bytes: job.sizes.key as u32,
            value_bytes: job.sizes.value as u32,
            // SAFETY: it holds only numbers and pointers.
            ..unsafe { mem::zeroed() }
        }
    }

    /// More `blocks_per_unit` share a pass's work out better, and fewer are gone sooner if there is none.
    ///
    /// # Safety
    ///
    /// The job must be sound and the one that this was laid out for. `params` must list `packed` packed
    /// tiles, and long segments of up to `longest` items, all of which lie within the job's arrays.
    pub(crate) unsafe fn run(
        &self,
        job: &Job,
        params: &hipprim_segment_sort_params,
        packed: usize,
        longest: usize,
        blocks_per_unit: usize,
    ) -> Result<()> {
        let (device, tiles) = (job.call.device(), params.merged.room as usize);
        let find = |shape| job.order.kernels.find(shape, device.arch());
        let (sort, merge) =
            (find(self.config.sort(job.sizes))?, find(self.config.merge(job.sizes))?);
        let split = find(SPLIT_SEGMENTS)?;
        let levels = longest.div_ceil(self.tile_len()).next_power_of_two().ilog2();
        let (threads, units) = (sort.shape.threads(), device.compute_units());
        let (splitters, mergers) = (blocks_per_unit.min(4) * units, blocks_per_unit * units);
        // SAFETY: passed on to the caller.
        unsafe {
            job.launch(sort, packed + tiles, threads, params)?;
            for passes_after in (0..levels.div_ceil(HIPPRIM_LEVELS_PER_PASS)).rev() {
                let params = hipprim_segment_sort_params { passes_after, ..*params };
                job.launch(split, (tiles / 4 + 1).min(splitters), UNTILED_THREADS as u32, &params)?;
                job.launch(merge, tiles.min(mergers), threads, &params)?;
                if job.order.is_users() {
                    job.call.launch_plain(UNDO_SEGMENTS, units, &params)?;
                }
            }
        }
        Ok(())
    }
}
