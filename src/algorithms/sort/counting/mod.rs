//! Sorts built-in keys by counting them into buckets, level after level, and then sorting the buckets
//! a tile at a time. The device decides which of the steps have anything to do.

mod last_step;
mod levels;
mod lists;

use hipprim_config::algorithms::sort::counting as shapes;
use hipprim_config::algorithms::sort::counting_configs::{
    CountPassConfig, CountingThreshold, MAX_COUNTED_KEY_BYTES, MAX_EXACT_KEY_BYTES, SpreadConfig,
};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;
use hipprim_config::shape::Shape;

use self::last_step::LastStep;
use self::levels::{DIGITS, Levels, MOST_TILES_PER_CHUNK};
use self::lists::Lists;
use super::job::Job;
use crate::algorithms::map::launch_sequence;
use crate::error::{Error, Result};
use crate::plan::configs::Configs;
use crate::plan::operands::Array;
use crate::plan::scratch::LayoutBuilder;
use crate::sys::abi::{
    HIPPRIM_INPUT_SIDE, HIPPRIM_OTHER_SIDE, HIPPRIM_OUTPUT_SIDE, hipprim_count_params,
    hipprim_sort_side,
};
use crate::types::binding::Binding;
use crate::types::index::IndexType;

#[derive(Clone, Copy)]
pub(super) struct Counting {
    /// The kernels that see only the keys' bits.
    bits: Binding<'static>,
    census: Shape,
    /// None for one-byte keys with no values, which are written out from their counts.
    pass: Option<Shape>,
    tile_len: usize,
    levels: Levels,
    lists: Lists,
    /// None if each key gets a bucket to itself.
    last_step: Option<LastStep>,
}

impl Counting {
    /// None if the order, or a length below `from`, calls for the merge sort.
    pub(super) fn new(
        parts: &mut LayoutBuilder,
        order: &Binding,
        sizes: Sizes,
        len: usize,
        from: Option<usize>,
        arch: &Arch,
    ) -> Result<Option<Self>> {
        let Some(bits) = order.of_bits().filter(|_| sizes.key <= MAX_COUNTED_KEY_BYTES) else {
            return Ok(None);
        };
        let by_table =
            || Configs::<CountingThreshold>::new(&bits, arch, sizes).default_for(0).counting_from;
        if (len as u64) < from.map_or_else(by_table, |from| from as u64).max(1) {
            return Ok(None);
        }
        let passes = Configs::<CountPassConfig>::new(&bits, arch, sizes);
        let mut tiles = passes.most_up_to(len, |own, len| len.div_ceil(own.tile() as u64))?;
        // The kernels count tiles in 32 bits, and the parts add some.
        u32::try_from(tiles.saturating_mul(16)).map_err(|_| Error::SizeOverflow { len })?;
        let levels_for = |last_tile| Levels::new(len, sizes.key, last_tile, from.is_some());
        let (mut levels, mut most, mut last_step) = (levels_for(1), levels_for(1), None);
        let shape = shapes::count_pass(&passes.default_for(len), sizes);
        let (mut pass, mut tile_len) = (Some(shape), shape.tile());
        if sizes.key + sizes.value == 1 {
            (pass, tiles) = (None, tiles.min(levels.enough_chunks()));
            tile_len *= len.div_ceil(tile_len * levels.enough_chunks());
        }

        if sizes.key > MAX_EXACT_KEY_BYTES {
            let spreads = Configs::<SpreadConfig>::new(&bits, arch, sizes);
            let config = spreads.default_for(len);
            // With the table's shortest tile, scratch never shrinks as the length grows.
            let shortest =
                spreads.built().iter().map(SpreadConfig::tile).fold(config.tile(), usize::min);
            (levels, most) = (levels_for(config.tile()), levels_for(shortest));
            let lengths = [len, most.most_last_tiles(), shortest];
            last_step = Some(LastStep::new(parts, order, sizes, lengths, config, arch)?);
        }
        let lists = Lists::new(parts, sizes, tiles, &most);
        let census = shapes::count_digits(
            &Configs::new(&bits, arch, Sizes::of_key(sizes.key)).default_for(len),
        );
        Ok(Some(Self { bits, census, pass, tile_len, levels, lists, last_step }))
    }

    /// Values such as `[u8; 4]` need not be aligned, but a pass moves them as whole words.
    pub(super) fn can_move(job: &Job) -> bool {
        job.arrays.values_out.addr().is_multiple_of(job.sizes.value.max(1)) || job.sizes.value == 0
    }

    /// # Safety
    ///
    /// The job must be sound and the one that this was laid out for, and its values in place or absent.
    pub(super) unsafe fn run(&self, job: &Job) -> Result<()> {
        let tiles = job.length.most().div_ceil(self.tile_len);
        let mut params = hipprim_count_params {
            length: job.length.0,
            flip: job.order.flip as u64,
            infinity: job.order.infinity(),
            one_level_reach: self.levels.reach as u64,
            tile_len: self.tile_len as u32,
            tiles_per_chunk: tiles.div_ceil(self.levels.enough_chunks()).min(MOST_TILES_PER_CHUNK)
                as u32,
            ..self.lists.params(job.scratch)
        };
        // SAFETY: passed on to the caller. Each level reads the side that the one before it wrote.
        unsafe {
            let [mut from, mut to] = match &self.last_step {
                Some(last_step) => {
                    last_step.enlist(job, &mut params);
                    [HIPPRIM_INPUT_SIDE, HIPPRIM_OTHER_SIDE]
                }
                None => self.stage_narrow_keys(job)?,
            };
            for level in 0..self.levels.count {
                self.run_level(job, level, [from, to], &params)?;
                (from, to) = (to, HIPPRIM_OUTPUT_SIDE + HIPPRIM_OTHER_SIDE - to);
            }
            self.last_step.map_or(Ok(()), |last_step| {
                last_step.run(job, &self.bits, &params, self.levels.is_forced)
            })
        }
    }

    /// With no last step to move them, keys must start in the output in case they are sorted, and the last
    /// level must write it. Returns the sides that the first level reads and writes.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run).
    unsafe fn stage_narrow_keys(&self, job: &Job) -> Result<[u32; 2]> {
        let (Job { call, sizes, length, .. }, [input, output, other]) = (*job, job.sides());
        // SAFETY: each use below copies one of the job's arrays over another of the same size.
        let copy = |address, to, item_bytes| unsafe {
            call.copy_items(Array { address, len: length.most(), item_bytes }, length, to)
        };
        if input.keys != output.keys {
            copy(input.keys, output.keys, sizes.key)?;
        }
        if sizes.value > 0 && input.values.is_null() {
            let index =
                if sizes.value == 4 { IndexType::of::<u32>() } else { IndexType::of::<u64>() };
            // SAFETY: the values have that size.
            unsafe { launch_sequence(call, index.at(output.values), length)? };
        }
        Ok(match (self.levels.count, self.pass) {
            (1, None) => [HIPPRIM_OUTPUT_SIDE; 2],
            (1, Some(_)) => {
                copy(output.keys, other.keys, sizes.key)?;
                copy(output.values, other.values, sizes.value)?;
                [HIPPRIM_OTHER_SIDE, HIPPRIM_OUTPUT_SIDE]
            }
            _ => [HIPPRIM_OUTPUT_SIDE, HIPPRIM_OTHER_SIDE],
        })
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run), whose earlier levels must have left the parts on the side `from_side`.
    unsafe fn run_level(
        &self,
        job: &Job,
        level: usize,
        [from_side, to_side]: [u32; 2],
        params: &hipprim_count_params,
    ) -> Result<()> {
        let (call, len, parts) = (job.call, job.length.most(), self.levels.most_parts(level));
        let tiles_per_chunk = params.tiles_per_chunk as usize;
        let chunks = len.div_ceil(self.tile_len * tiles_per_chunk) + parts - 1;
        // A thread then adds up about 16 chunks' counts, if the parts are alike.
        let placers = (chunks / parts / 16).next_power_of_two().min(64);
        let side = |side: u32| -> hipprim_sort_side { job.sides()[side as usize] };
        let params = hipprim_count_params {
            from: side(from_side),
            to: side(to_side),
            from_side,
            to_side,
            split_above: self.levels.splits_above(level + 1) as u64,
            level: level as u32,
            levels_left: (self.levels.count - level) as u32,
            blocks_per_part: placers as u32 + 1,
            ..*params
        };
        // SAFETY: the lists have room for these grids, and each kernel leaves what the next one reads.
        unsafe {
            call.launch_shape(&self.bits, shapes::FIT_DIGITS, [parts, DIGITS], &params)?;
            call.launch_shape(&self.bits, self.census, [chunks, DIGITS], &params)?;
            call.launch_plain(shapes::PLACE_DIGITS, parts * (placers + 1), &params)?;
            match self.pass {
                Some(pass) => {
                    let grid = [chunks * tiles_per_chunk, pass.threads() as usize];
                    call.launch_shape(&self.bits, pass, grid, &params)
                }
                None => call.launch_each(&Binding::none(), shapes::WRITE_COUNTED, len, &params),
            }
        }
    }
}
