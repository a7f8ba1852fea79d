//! Sorts built-in keys by counting them into buckets, which are then sorted a tile at a time. The
//! device decides which of the steps have anything to do.

use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr;

use hipprim_config::algorithms::sort::counting as shapes;
use hipprim_config::algorithms::sort::counting_configs::{
    CensusConfig, CountPassConfig, CountingThreshold, MAX_COUNTED_KEY_BYTES, MAX_EXACT_KEY_BYTES,
    SpreadConfig,
};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;
use hipprim_config::shape::Shape;

use super::job::{Arrays, Job};
use super::segments::{Packing, SegmentTiles, windows};
use crate::algorithms::map::launch_sequence;
use crate::error::{Error, Result};
use crate::plan::configs::Configs;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::operands::Array;
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::sys::abi::{
    HIPPRIM_BUCKETS, HIPPRIM_DIGITS, hipprim_census, hipprim_count_params,
    hipprim_segment_sort_params, hipprim_segments, hipprim_spread_params,
};
use crate::types::binding::Binding;
use crate::types::index::IndexType;
use crate::types::length::Length;

const BUCKETS: usize = HIPPRIM_BUCKETS as usize;

#[derive(Clone, Copy)]
pub(super) struct Counting {
    /// The kernels that see only the keys' bits.
    bits: Binding<'static>,
    pass: Shape,
    census: Slot<u64>,
    look_back: Slot<u64>,
    /// None if each key has a bucket to itself.
    finish: Option<Finish>,
}

/// What sorts the keys within their buckets.
#[derive(Clone, Copy)]
struct Finish {
    offsets: Slot<u64>,
    spread: Shape,
    tiles: SegmentTiles,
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
        let Some(kernels) = order.by_bits.filter(|_| sizes.key <= MAX_COUNTED_KEY_BYTES) else {
            return Ok(None);
        };
        let bits = Binding::built_in(kernels, [0; 2]);
        let by_table =
            || Configs::<CountingThreshold>::new(&bits, arch, sizes).default_for(0).counting_from;
        if (len as u64) < from.map_or_else(by_table, |from| from as u64).max(1) {
            return Ok(None);
        }
        let passes = Configs::<CountPassConfig>::new(&bits, arch, sizes);
        let tiles = passes.most_up_to(len, |own, len| len.div_ceil(own.tile() as u64))?;
        // The kernels count tiles in 32 bits.
        u32::try_from(tiles).map_err(|_| Error::SizeOverflow { len })?;
        let census = parts.words("census", size_of::<hipprim_census>() / 8);
        let look_back = parts.words("look-back", tiles * HIPPRIM_DIGITS as usize);
        let mut finish = None;
        if sizes.key > MAX_EXACT_KEY_BYTES {
            let spreads = Configs::<SpreadConfig>::new(&bits, arch, sizes);
            let spread = shapes::spread_tiles(&spreads.default_for(len), sizes);
            let most_windows = spreads.most_up_to(len, |own, len| windows(len, own.tile()))?;
            let packing = Some(Packing { tile_len: spread.tile(), most_windows });
            let offsets = parts.words("buckets", BUCKETS + 1);
            let tiles = SegmentTiles::new(parts, order, sizes, len, packing, arch)?;
            finish = Some(Finish { offsets, spread, tiles });
        }
        let pass = shapes::count_pass(&passes.default_for(len), sizes);
        Ok(Some(Self { bits, pass, census, look_back, finish }))
    }

    /// Values such as `[u8; 4]` need not be aligned, but a pass moves them as whole words.
    pub(super) fn can_move(job: &Job) -> bool {
        job.arrays.values_out.addr().is_multiple_of(job.sizes.value.max(1)) || job.sizes.value == 0
    }

    /// # Safety
    ///
    /// The job must be sound and the one that this was laid out for, and its values in place or absent.
    pub(super) unsafe fn run(&self, job: &Job) -> Result<()> {
        let Job { call, scratch, arrays, slots, sizes, length, .. } = *job;
        let (len, tiles) = (length.most(), length.most().div_ceil(self.pass.tile()));
        let own = [job.keys_out(), arrays.values_out];
        let other = [scratch.bytes_at(slots.keys), scratch.bytes_at(slots.values)];
        let census = hipprim_count_params {
            keys_in: own[0],
            keys_out: own[0],
            values_in: ptr::null(),
            values_out: ptr::null_mut(),
            length: length.0,
            flip: job.order.flip as u64,
            infinity: job.order.infinity(),
            census: scratch.at(self.census).cast(),
            look_back: scratch.at(self.look_back),
            look_back_words: tiles as u64 * u64::from(HIPPRIM_DIGITS),
            offsets: self.finish.map_or(ptr::null_mut(), |own| scratch.at(own.offsets)),
            digit: 0,
            key_bytes: sizes.key as u32,
        };
        // SAFETY: each use below gives its kernel the grid that it expects, and arrays of the job's.
        let launch = |shape: Shape, blocks: usize, threads: u32, params: &hipprim_count_params| unsafe {
            call.launch_shape(&self.bits, shape, [blocks, threads as usize], params)
        };
        let pass = |digit: u32,
                    [keys_in, values_in]: [*mut c_void; 2],
                    [keys_out, values_out]: [*mut c_void; 2]| {
            let params =
                hipprim_count_params { keys_in, keys_out, values_in, values_out, digit, ..census };
            launch(self.pass, tiles, self.pass.threads(), &params)
        };
        // SAFETY: each use below copies one of the job's arrays over another of the same size.
        let copy = |from: *const c_void, to: *mut c_void, item_bytes: usize| unsafe {
            call.copy_items(Array { address: from.cast_mut(), len, item_bytes }, length, to)
        };

        // Whether any pass runs is known only on the device, so all starts in the output.
        if arrays.keys_in != own[0] {
            copy(arrays.keys_in, own[0], sizes.key)?;
        }
        if sizes.value > 0 && arrays.values_in.is_null() {
            let index =
                if sizes.value == 4 { IndexType::of::<u32>() } else { IndexType::of::<u64>() };
            // SAFETY: the values have that size.
            unsafe { launch_sequence(call, index.at(own[1]), length)? };
        }
        let counting: CensusConfig =
            Configs::new(&self.bits, call.device().arch(), Sizes::of_key(sizes.key))
                .default_for(len);
        // Each block must see fewer than 2^32 keys.
        let most_blocks =
            counting.blocks_per_unit as usize * call.device().compute_units() + (len >> 31);
        let blocks =
            len.div_ceil((HIPPRIM_DIGITS * counting.items_per_thread) as usize).min(most_blocks);
        launch(shapes::MAP_BUCKETS, 1, HIPPRIM_DIGITS, &census)?;
        launch(shapes::count_digits(&counting), blocks, HIPPRIM_DIGITS, &census)?;
        // SAFETY: it touches only the census.
        unsafe { call.launch_plain(shapes::CHOOSE_PASSES, 1, &census)? };
        if sizes.key + sizes.value == 1 {
            // SAFETY: it writes the job's keys.
            return unsafe {
                call.launch_each(&Binding::none(), shapes::WRITE_COUNTED, len, &census)
            };
        }
        if sizes.key == 1 {
            copy(own[0], other[0], sizes.key)?;
            copy(own[1], other[1], sizes.value)?;
            return pass(0, other, own);
        }
        pass(0, own, other)?;
        pass(1, other, own)?;

        let Some(finish) = &self.finish else { return Ok(()) };
        launch(
            shapes::FIND_BUCKETS,
            BUCKETS / UNTILED_THREADS + 1,
            UNTILED_THREADS as u32,
            &census,
        )?;
        let words = |address: *mut u64| IndexType::of::<u64>().at(address.cast());
        let count =
            words(scratch.at(self.census).wrapping_byte_add(offset_of!(hipprim_census, segments)));
        let buckets = hipprim_segments {
            offsets: words(census.offsets),
            count: Length::up_to(BUCKETS, count).0,
            row_len: 0,
            before_tile: ptr::null_mut(),
        };
        let in_place = Arrays::in_place(own[0], own[1]);
        let spread = |&tiles: &hipprim_segment_sort_params, packed: usize| {
            let params = hipprim_spread_params { tiles, infinity: census.infinity };
            // SAFETY: each block sorts a packed tile in place.
            unsafe {
                call.launch_shape(
                    &self.bits,
                    finish.spread,
                    [packed, finish.spread.threads() as usize],
                    &params,
                )
            }
        };
        // SAFETY: that is the same job in place, and the offsets lie in the scratch. A tile that is
        // not spread is listed as a long segment if it is one.
        unsafe { finish.tiles.run(&Job { arrays: in_place, ..*job }, buckets, spread) }
    }
}
