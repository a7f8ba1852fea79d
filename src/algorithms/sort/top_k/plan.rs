//! Finds each segment's first keys. Rows that are far longer than `k` are first cut down to `k` groups
//! of candidates: `hip/hipprim/kernels/top_k/kernels.h` says why that is enough.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::algorithms::merge_sort::MAX_MOVED_KEY_BYTES;
use hipprim_config::algorithms::top_k::{BEST_OF_GROUPS, GATHER_GROUPS, TAKE_FIRST};
use hipprim_config::arch::Arch;

use crate::algorithms::sort::job::Arrays;
use crate::algorithms::sort::plan::{Method, Payload, SortPlan, SortRequest};
use crate::error::Result;
use crate::plan::operands::Words;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_MAP_THREADS, hipprim_groups_params, hipprim_indices, hipprim_segments,
    hipprim_take_first_params, hipprim_top_lengths,
};
use crate::types::functor::Binding;
use crate::types::index::{IndexType, NO_INDICES};
use crate::types::length::Length;
use crate::types::order::Order;
use crate::types::segments::Segments;

const THREADS: usize = HIPPRIM_MAP_THREADS as usize;

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) order: Binding<'a>,
    pub(super) key_bytes: usize,
    pub(super) segments: hipprim_segments,
    pub(super) len: usize,
    pub(super) k: usize,
    pub(super) arch: &'a Arch,
}

/// One sort, and the segments that it works within.
struct Step<'a> {
    segments: hipprim_segments,
    len: usize,
    sort: SortPlan<'a>,
}

struct Groups<'a> {
    shift: u32,
    row_len: usize,
    lengths: Slot<u64>,
    bests: Slot,
    chosen: Slot,
    candidates: Slot,
    rank_bests: Step<'a>,
    sort_chosen: Step<'a>,
}

pub(super) struct TopPlan<'a> {
    request: Request<'a>,
    index: IndexType,
    ranked: Slot,
    groups: Option<Groups<'a>>,
    rank_keys: Step<'a>,
}

impl<'a> Request<'a> {
    fn rows(&self) -> usize {
        self.segments.count.most as usize
    }

    fn step(
        &self,
        parts: &mut LayoutBuilder,
        segments: hipprim_segments,
        len: usize,
        payload: Payload,
    ) -> Result<Step<'a>> {
        let is_whole = segments.offsets.items.is_null() && self.rows() == 1;
        let method = if is_whole { Method::Fastest(None) } else { Method::Within(segments) };
        let request =
            SortRequest { order: self.order, key_bytes: self.key_bytes, payload, len, method };
        Ok(Step { segments, len, sort: parts.temporary(|parts| request.plan(parts, self.arch))? })
    }

    fn step_in_rows(
        &self,
        parts: &mut LayoutBuilder,
        row_len: usize,
        payload: Payload,
    ) -> Result<Step<'a>> {
        let len = self.rows() * row_len;
        self.step(parts, Segments::of_len(row_len).describe(len)?, len, payload)
    }

    pub(super) fn plan(self, parts: &mut LayoutBuilder) -> Result<TopPlan<'a>> {
        let Self { key_bytes, segments, len, k, .. } = self;
        let (index, rows) = (IndexType::holding(len), self.rows());
        let row_len = if segments.row_len == 0 { len } else { segments.row_len as usize };
        // Groups of about this size leave as many candidates as there are groups.
        let shift = (row_len / k.max(1)).max(1).ilog2().div_ceil(2);
        if k == 0
            || shift < 3
            || !segments.offsets.items.is_null()
            || key_bytes > MAX_MOVED_KEY_BYTES
        {
            let ranked = parts.array("ranks", len, index.bytes);
            let rank_keys = self.step(parts, segments, len, Payload::Indices(index))?;
            return Ok(TopPlan { request: self, index, ranked, groups: None, rank_keys });
        }

        let (groups, candidates) = (row_len.div_ceil(1 << shift), k << shift);
        let ranked = parts.array("ranks", rows * groups.max(candidates), index.bytes);
        let ascending = if index.bytes == 4 {
            Order::Ascending.of::<u32>()
        } else {
            Order::Ascending.of::<u64>()
        };
        let groups =
            Groups {
                shift,
                row_len,
                lengths: parts.words("lengths", size_of::<hipprim_top_lengths>() / 8),
                bests: parts.array("bests", rows * groups, key_bytes),
                chosen: parts.array("chosen groups", rows * k, index.bytes),
                candidates: parts.array("candidates", rows * candidates, key_bytes),
                rank_bests: self.step_in_rows(parts, groups, Payload::Indices(index))?,
                sort_chosen: Self { order: ascending, key_bytes: index.bytes, ..self }
                    .step_in_rows(parts, k, Payload::Values(0))?,
            };
        let rank_keys = self.step_in_rows(parts, candidates, Payload::Indices(index))?;
        Ok(TopPlan { request: self, index, ranked, groups: Some(groups), rank_keys })
    }
}

impl TopPlan<'_> {
    /// # Safety
    ///
    /// The keys must have this plan's type and length, and both outputs `k` items for each segment.
    /// `scratch` must have the layout that this is part of.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        [keys, keys_out]: [*mut c_void; 2],
        indices_out: hipprim_indices,
        length: Length,
    ) -> Result<()> {
        let Request { key_bytes, k, .. } = self.request;
        if k == 0 {
            // SAFETY: passed on to the caller.
            return unsafe { call.check_offsets(self.request.segments, length) };
        }
        let words = Words::of(key_bytes, &[keys, keys_out]);
        let mut take = hipprim_take_first_params {
            segments: self.rank_keys.segments,
            length: length.0,
            keys,
            ranked: self.index.at(scratch.bytes_at(self.ranked)),
            chosen: NO_INDICES,
            input_length: length.0,
            input_row_len: self.groups.as_ref().map_or(0, |groups| groups.row_len as u64),
            k: k as u64,
            keys_out,
            indices_out,
            group_shift: 0,
            word_bytes: words.word_bytes,
            words_per_item: words.words_per_item as u32,
        };
        // SAFETY: passed on to the caller.
        unsafe {
            if let Some(groups) = &self.groups {
                take = self.keep_candidates(call, scratch, groups, take)?;
            }
            self.rank_and_take(call, scratch, &self.rank_keys, &take)
        }
    }

    /// # Safety
    ///
    /// As for `run`, and `take` must describe keys of `step`'s length.
    unsafe fn rank_and_take(
        &self,
        call: &Call,
        scratch: Scratch,
        step: &Step,
        take: &hipprim_take_first_params,
    ) -> Result<()> {
        let arrays = Arrays::keys(take.keys, ptr::null_mut())
            .values(ptr::null(), take.ranked.items.cast_mut());
        // SAFETY: there is room for any step's ranks, and a thread for each place in the output.
        unsafe {
            step.sort.run(call, scratch, arrays, Length(take.length))?;
            call.launch_plain(
                TAKE_FIRST,
                (self.request.rows() * self.request.k).div_ceil(THREADS),
                take,
            )
        }
    }

    /// Returns `take` with the candidates in place of the keys.
    ///
    /// # Safety
    ///
    /// As for `run`.
    unsafe fn keep_candidates(
        &self,
        call: &Call,
        scratch: Scratch,
        groups: &Groups,
        take: hipprim_take_first_params,
    ) -> Result<hipprim_take_first_params> {
        let chosen = scratch.bytes_at(groups.chosen);
        let params = hipprim_groups_params {
            keys: take.keys,
            length: take.length,
            row_len: groups.row_len as u64,
            groups_per_row: groups.rank_bests.segments.row_len,
            k: take.k,
            flip: bytemuck::cast(self.request.order.flip),
            lengths: scratch.at(groups.lengths).cast(),
            bests: scratch.bytes_at(groups.bests),
            ranked: take.ranked,
            chosen: self.index.at(chosen),
            candidates: scratch.bytes_at(groups.candidates),
            group_shift: groups.shift,
            // Each lane has at least eight keys to load.
            lane_shift: (groups.shift - 3).min(self.request.arch.wave_size().ilog2()),
            word_bytes: take.word_bytes,
            words_per_item: take.words_per_item,
        };
        // In the order of `hipprim_top_lengths`.
        let [of_bests, of_chosen, of_candidates] =
            [(0, &groups.rank_bests), (1, &groups.sort_chosen), (2, &self.rank_keys)].map(
                |(word, step)| {
                    Length::up_to(
                        step.len,
                        IndexType::of::<u64>()
                            .at(scratch.at(groups.lengths).wrapping_add(word).cast()),
                    )
                },
            );
        let choose = hipprim_take_first_params {
            segments: groups.rank_bests.segments,
            length: of_bests.0,
            keys: params.bests,
            keys_out: ptr::null_mut(),
            indices_out: params.chosen,
            ..take
        };
        // SAFETY: the layout has room for each row's bests, chosen groups and candidates.
        unsafe {
            call.launch_map(
                &self.request.order,
                BEST_OF_GROUPS,
                (of_bests.most() << params.lane_shift).div_ceil(THREADS),
                &params,
            )?;
            self.rank_and_take(call, scratch, &groups.rank_bests, &choose)?;
            groups.sort_chosen.sort.run(call, scratch, Arrays::keys(chosen, chosen), of_chosen)?;
            call.launch_plain(GATHER_GROUPS, of_candidates.most().div_ceil(THREADS), &params)?;
        }
        Ok(hipprim_take_first_params {
            length: of_candidates.0,
            keys: params.candidates,
            chosen: params.chosen,
            group_shift: groups.shift,
            ..take
        })
    }
}
