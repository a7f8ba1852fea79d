//! Sorts built-in keys by counting them into buckets, which are then sorted a tile at a time. The
//! device decides which of the steps have anything to do.

use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr;

use hipprim_config::algorithms::sort as shapes;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;
use hipprim_config::shape::Shape;

use super::job::{Arrays, Job};
use super::segments::SegmentTiles;
use crate::algorithms::map::launch_sequence;
use crate::error::{Error, Result};
use crate::plan::operands::Array;
use crate::plan::scratch::{LayoutBuilder, Slot};
use crate::sys::abi::{
    HIPPRIM_BUCKETS, HIPPRIM_COUNTED_ITEMS, HIPPRIM_DIGITS, HIPPRIM_MAP_THREADS,
    HIPPRIM_WRITTEN_ITEMS, hipprim_census, hipprim_count_params, hipprim_segment_sort_params,
    hipprim_segments, hipprim_spread_params,
};
use crate::sys::kernels::KernelSet;
use crate::types::functor::Binding;
use crate::types::index::IndexType;
use crate::types::length::Length;

const BUCKETS: usize = HIPPRIM_BUCKETS as usize;

#[derive(Clone, Copy)]
pub(super) struct Counting {
    kernels: &'static KernelSet,
    pass: Shape,
    census: Slot<u64>,
    look_back: Slot<u64>,
    /// The buckets' offsets and tiles, unless each key has a bucket to itself.
    finish: Option<(Slot<u64>, SegmentTiles)>,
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
        let pays = len >= from.unwrap_or_else(|| shapes::counting_from(arch, sizes)).max(1);
        let Some(kernels) =
            order.by_bits.filter(|_| pays && sizes.key <= shapes::MAX_COUNTED_KEY_BYTES)
        else {
            return Ok(None);
        };
        let pass = shapes::count_pass(arch, sizes);
        let tiles =
            u32::try_from(len.div_ceil(pass.tile())).map_err(|_| Error::SizeOverflow { len })?;
        let census = parts.words("census", size_of::<hipprim_census>() / 8);
        let look_back = parts.words("look-back", tiles as usize * HIPPRIM_DIGITS as usize);
        let mut finish = None;
        if sizes.key > shapes::MAX_EXACT_KEY_BYTES {
            finish = Some((
                parts.words("buckets", BUCKETS + 1),
                SegmentTiles::new(
                    parts,
                    order,
                    sizes,
                    len,
                    Some(shapes::spread_tiles(arch, sizes).tile()),
                    arch,
                )?,
            ));
        }
        Ok(Some(Self { kernels, pass, census, look_back, finish }))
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
            offsets: self.finish.map_or(ptr::null_mut(), |(offsets, _)| scratch.at(offsets)),
            digit: 0,
            key_bytes: sizes.key as u32,
        };
        // SAFETY: each use below gives its kernel the grid that it expects, and arrays of the job's.
        let launch = |shape: Shape, blocks: usize, threads: u32, params: &hipprim_count_params| unsafe {
            call.launch(
                self.kernels.find(shape, call.device().arch())?,
                blocks,
                threads,
                params,
                [ptr::null(); 2],
            )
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
        let counted_tiles = len.div_ceil((HIPPRIM_DIGITS * HIPPRIM_COUNTED_ITEMS) as usize);
        let counting_blocks = counted_tiles.min(16 * call.device().compute_units() + (len >> 31));
        launch(shapes::MAP_BUCKETS, 1, HIPPRIM_DIGITS, &census)?;
        launch(shapes::COUNT_DIGITS, counting_blocks, HIPPRIM_DIGITS, &census)?;
        // SAFETY: it touches only the census.
        unsafe { call.launch_plain(shapes::CHOOSE_PASSES, 1, &census)? };
        if sizes.key + sizes.value == 1 {
            let blocks = len.div_ceil((HIPPRIM_MAP_THREADS * HIPPRIM_WRITTEN_ITEMS) as usize);
            // SAFETY: it writes the job's keys.
            return unsafe { call.launch_plain(shapes::WRITE_COUNTED, blocks, &census) };
        }
        if sizes.key == 1 {
            copy(own[0], other[0], sizes.key)?;
            copy(own[1], other[1], sizes.value)?;
            return pass(0, other, own);
        }
        pass(0, own, other)?;
        pass(1, other, own)?;

        let Some((_, finish)) = &self.finish else { return Ok(()) };
        launch(
            shapes::FIND_BUCKETS,
            BUCKETS / HIPPRIM_MAP_THREADS as usize + 1,
            HIPPRIM_MAP_THREADS,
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
        let in_place = Arrays::keys(own[0], own[0]).values(own[1], own[1]);
        let shape = shapes::spread_tiles(call.device().arch(), sizes);
        let kernel = self.kernels.find(shape, call.device().arch())?;
        let spread = |&tiles: &hipprim_segment_sort_params, packed: usize| {
            let params = hipprim_spread_params { tiles, infinity: census.infinity };
            // SAFETY: each block sorts a packed tile in place.
            unsafe { call.launch(kernel, packed, shape.threads(), &params, [ptr::null(); 2]) }
        };
        // SAFETY: that is the same job in place, and the offsets lie in the scratch. A tile that is
        // not spread is listed as a long segment if it is one.
        unsafe { finish.run(&Job { arrays: in_place, ..*job }, buckets, spread) }
    }
}
