//! Sorts the keys within the buckets that the levels leave, and brings them to the output.

use hipprim_config::algorithms::sort::counting as shapes;
use hipprim_config::algorithms::sort::counting_configs::SpreadConfig;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::algorithms::sort::job::Job;
use crate::algorithms::sort::segments::Merger;
use crate::error::Result;
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::sys::abi::{
    HIPPRIM_DIGITS, HIPPRIM_TILES_PER_TRIAL, hipprim_count_params, hipprim_finish_params,
    hipprim_last_tile, hipprim_last_tiles, hipprim_segment_sort_params,
};
use crate::types::binding::Binding;

#[derive(Clone, Copy)]
pub(super) struct LastStep {
    config: SpreadConfig,
    tiles: Slot,
    merger: Merger,
}

/// Each merged bucket is longer than a tile of the last step, and adds at most one tile to its whole ones.
fn merged_tiles(len: usize, merged_tile: usize, last_tile: usize) -> usize {
    len / merged_tile + len / last_tile + 1
}

impl LastStep {
    /// The layout serves `most_tiles` tiles, and any config whose tile has at least `shortest_tile` items.
    pub(super) fn new(
        parts: &mut LayoutBuilder,
        order: &Binding,
        sizes: Sizes,
        [len, most_tiles, shortest_tile]: [usize; 3],
        config: SpreadConfig,
        arch: &Arch,
    ) -> Result<Self> {
        let merged = |len, tile| merged_tiles(len, tile, shortest_tile);
        Ok(Self {
            config,
            tiles: parts.array(
                "last tiles",
                most_tiles + HIPPRIM_TILES_PER_TRIAL as usize,
                size_of::<hipprim_last_tile>(),
            ),
            merger: Merger::new(parts, order, sizes, len, merged, arch)?,
        })
    }

    /// Tells the levels where to list their buckets.
    pub(super) fn enlist(&self, job: &Job, params: &mut hipprim_count_params) {
        let [input, output, _] = job.sides();
        let is_in_place =
            input.keys == output.keys && (input.values == output.values || job.sizes.value == 0);
        params.merged = self.merge_params(job).merged;
        params.last_tiles = hipprim_last_tiles {
            list: job.scratch.bytes_at(self.tiles).cast(),
            tile_len: self.config.tile() as u32,
            starts_in_place: is_in_place.into(),
        };
    }

    fn merge_params(&self, job: &Job) -> hipprim_segment_sort_params {
        let room = merged_tiles(job.length.most(), self.merger.tile_len(), self.config.tile());
        let params = self.merger.params(job, room);
        hipprim_segment_sort_params { input: params.output, ..params }
    }

    /// # Safety
    ///
    /// The job must be sound and the one that this was laid out for. The levels must have run with `levels`,
    /// and `bits` must have the kernels for the job's keys.
    pub(super) unsafe fn run(
        &self,
        job: &Job,
        bits: &Binding,
        levels: &hipprim_count_params,
        is_forced: bool,
    ) -> Result<()> {
        let (call, len, [input, output, other]) = (job.call, job.length.most(), job.sides());
        // Tiles are seldom less than two thirds full. The second kernel takes any beyond this grid.
        let full_tiles = len.div_ceil(self.config.tile());
        let expected = full_tiles + full_tiles / 2 + full_tiles.min(HIPPRIM_DIGITS as usize);
        let spread_blocks =
            if is_forced { 1 } else { expected }.next_multiple_of(HIPPRIM_TILES_PER_TRIAL as usize);
        let params = hipprim_finish_params {
            input,
            output,
            other,
            flip: levels.flip,
            infinity: levels.infinity,
            lengths: levels.lengths,
            last_tiles: levels.last_tiles,
            drops_keys: job.arrays.keys_out.is_null().into(),
        };
        let [spread, radix] = shapes::last_step(&self.config, job.sizes);
        let radix_blocks = spread_blocks.min(6 * call.device().compute_units());
        let threads = spread.threads() as usize;
        // The merges seldom have anything to do, and only a long sort can afford many idle blocks.
        let mergers_per_unit = (len >> 22).clamp(4, 32);
        // SAFETY: the levels have listed tiles and long buckets that lie apart, within the job's arrays.
        unsafe {
            call.launch_shape(bits, spread, [spread_blocks, threads], &params)?;
            call.launch_shape(bits, radix, [radix_blocks, threads], &params)?;
            self.merger.run(job, &self.merge_params(job), 0, len, mergers_per_unit)
        }
    }
}
