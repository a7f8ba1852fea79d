//! Picks out each segment's first numbers and sorts those, for a `k` that no block can hold.

use hipprim_config::algorithms::sort::top_k::NARROW_RANKS;

use super::request::Request;
use crate::algorithms::sort::job::Arrays;
use crate::algorithms::sort::plan::{Payload, SortPlan};
use crate::error::{Error, Result};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_TOP_DIGITS, HIPPRIM_TOP_GRANULE, HIPPRIM_TOP_WAVES, hipprim_indices, hipprim_top,
    hipprim_top_many_params, hipprim_top_tally,
};
use crate::types::binding::Binding;
use crate::types::index::IndexType;
use crate::types::length::Length;
use crate::types::segments::Segments;

const DIGITS: usize = HIPPRIM_TOP_DIGITS as usize;

/// So many blocks fill any card, also where some segments are far longer than others.
const ENOUGH_BLOCKS: usize = 4096;

pub(super) struct Many<'a> {
    bits: Binding<'static>,
    key_bytes: usize,
    blocks_per_segment: usize,
    index: IndexType,
    ranks: Slot,
    places: Slot,
    counts: Slot<u64>,
    bests: Slot,
    tallies: Slot,
    sort: SortPlan<'a>,
}

impl<'a> Many<'a> {
    /// `bits` has the kernels for the bits of the request's keys.
    pub(super) fn new(
        parts: &mut LayoutBuilder,
        request: &Request<'a>,
        bits: Binding<'static>,
    ) -> Result<Self> {
        let (&Request { len, k, key_bytes, .. }, count) = (request, request.count());
        let taken =
            count.checked_mul(k).filter(|_| len < 1 << 48).ok_or(Error::SizeOverflow { len })?;
        // A block counts its keys in 32 bits, and adds up the tallies of all before it.
        let (least, most) = ((request.longest() >> 31) + 1, (request.longest() / 8192).min(1024));
        let most_blocks = count * least + (count * most).min(ENOUGH_BLOCKS);
        let index = IndexType::holding(request.longest());
        let (ranks, places) =
            (parts.array("ranks", taken, key_bytes), parts.array("places", taken, index.bytes));
        let (counts, bests, tallies) = parts.temporary(|parts| {
            (
                parts.words("digit counts", count * key_bytes * DIGITS),
                parts.array("bests", len / HIPPRIM_TOP_GRANULE as usize + count + 1, key_bytes),
                parts.array(
                    "tallies",
                    most_blocks * HIPPRIM_TOP_WAVES as usize,
                    size_of::<hipprim_top_tally>(),
                ),
            )
        });
        let of_ranks = Request {
            order: bits,
            segments: Segments::of_len(k).describe(taken)?,
            len: taken,
            ..*request
        };
        Ok(Self {
            bits,
            key_bytes,
            blocks_per_segment: (ENOUGH_BLOCKS / count.max(1)).min(most).max(least),
            index,
            ranks,
            places,
            counts,
            bests,
            tallies,
            sort: of_ranks.plan_sort(parts, Payload::Values(index.bytes))?,
        })
    }

    /// Returns `k` places for each segment, in order.
    ///
    /// # Safety
    ///
    /// `top` must be sound and have the request's sizes. `scratch` must have the layout that this is part of.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        top: hipprim_top,
    ) -> Result<hipprim_indices> {
        let (count, places) = (top.segments.count.most as usize, scratch.bytes_at(self.places));
        let mut params = hipprim_top_many_params {
            top,
            step: 0,
            blocks_per_segment: self.blocks_per_segment as u32,
            counts: scratch.at(self.counts),
            bests: scratch.bytes_at(self.bests),
            tallies: scratch.bytes_at(self.tallies).cast(),
            ranks: scratch.bytes_at(self.ranks),
            places: self.index.at(places),
        };
        // SAFETY: the layout has room for each block's tallies, and for `k` ranks and places of each segment.
        unsafe {
            call.check_offsets(top.segments, Length(top.length))?;
            call.clear_words(params.counts, count * self.key_bytes * DIGITS)?;
            for step in 0..self.key_bytes as u32 + 2 {
                params.step = step;
                call.launch_shape(
                    &self.bits,
                    NARROW_RANKS,
                    [count * self.blocks_per_segment, DIGITS],
                    &params,
                )?;
            }
            let taken = Length::exactly(count * top.k as usize);
            self.sort.run(call, scratch, Arrays::in_place(params.ranks, places), taken)?;
        }
        Ok(params.places)
    }
}
