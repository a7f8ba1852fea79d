//! Finds each segment's first keys. Rows that are far longer than `k` are first cut down to `k` groups
//! of candidates: `hip/hipprim/kernels/sort/top_k/kernels.h` says why that is enough.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::algorithms::shared::MAX_MOVED_KEY_BYTES;
use hipprim_config::algorithms::sort::top_k::{
    BEST_OF_GROUPS, GATHER_GROUPS, TAKE_FIRST, TopKConfig,
};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::algorithms::sort::job::Arrays;
use crate::algorithms::sort::plan::{Method, Payload, SortPlan, SortRequest};
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::derived_keys::ComparedKeys;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::operands::{Array, Words};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{
    hipprim_groups_params, hipprim_indices, hipprim_segments, hipprim_take_first_params,
    hipprim_top_lengths,
};
use crate::types::binding::Binding;
use crate::types::index::{IndexType, NO_INDICES};
use crate::types::length::Length;
use crate::types::order::Order;
use crate::types::segments::Segments;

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
    lane_shift: u32,
    row_len: usize,
    lengths: Slot<u64>,
    bests: Slot,
    chosen: Slot,
    candidates: Slot,
    rank_bests: Step<'a>,
    sort_chosen: Step<'a>,
}

pub(super) struct TopPlan<'a> {
    /// It is for the compared keys.
    request: Request<'a>,
    keys: ComparedKeys<'a>,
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
        let keys = ComparedKeys::new(parts, self.order, self.key_bytes, self.len);
        Self { order: keys.order, key_bytes: keys.key_bytes, ..self }.plan_for(keys, parts)
    }

    fn plan_for(self, keys: ComparedKeys<'a>, parts: &mut LayoutBuilder) -> Result<TopPlan<'a>> {
        let Self { order, key_bytes, segments, len, k, arch } = self;
        let config: TopKConfig =
            Configs::new(&order, arch, Sizes::of_key(key_bytes)).default_for(len);
        let (index, rows) = (IndexType::holding(len), self.rows());
        let row_len = if segments.row_len == 0 { len } else { segments.row_len as usize };
        if k == 0
            || ((row_len / k) as u64) < config.groups_from_ratio
            || !segments.offsets.items.is_null()
            || key_bytes > MAX_MOVED_KEY_BYTES
        {
            let ranked = parts.array("ranks", len, index.bytes);
            let rank_keys = self.step(parts, segments, len, Payload::Indices(index))?;
            return Ok(TopPlan { request: self, keys, index, ranked, groups: None, rank_keys });
        }

        // Groups of about this size leave as many candidates as there are groups.
        let shift = (row_len / k).ilog2().div_ceil(2);
        let lane_shift =
            shift.saturating_sub(config.keys_per_lane.ilog2()).min(arch.wave_size().ilog2());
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
                lane_shift,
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
        Ok(TopPlan { request: self, keys, index, ranked, groups: Some(groups), rank_keys })
    }
}

impl<'a> TopPlan<'a> {
    /// # Safety
    ///
    /// The keys must have this plan's type and length, and both outputs `k` items for each segment.
    /// `scratch` must have the layout that this is part of.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        [keys, keys_out]: [Array; 2],
        indices_out: hipprim_indices,
        length: Length,
    ) -> Result<()> {
        let k = self.request.k;
        if k == 0 {
            // SAFETY: passed on to the caller.
            return unsafe { call.check_offsets(self.request.segments, length) };
        }
        let words = Words::of(keys.item_bytes, &[keys.address, keys_out.address]);
        let mut take = hipprim_take_first_params {
            segments: self.rank_keys.segments,
            length: length.0,
            keys: keys.address,
            ranked: self.index.at(scratch.bytes_at(self.ranked)),
            chosen: NO_INDICES,
            input_length: length.0,
            input_row_len: self.groups.as_ref().map_or(0, |groups| groups.row_len as u64),
            k: k as u64,
            keys_out: keys_out.address,
            indices_out,
            group_shift: 0,
            word_bytes: words.word_bytes,
            words_per_item: words.words_per_item as u32,
        };
        // SAFETY: passed on to the caller.
        unsafe {
            let mut ranked_keys = self.keys.of(call, scratch, keys, 0, length)?.address;
            if let Some(groups) = &self.groups {
                take = self.keep_candidates(call, scratch, groups, ranked_keys, take)?;
                ranked_keys = scratch.bytes_at(groups.candidates);
            }
            self.rank_and_take(call, scratch, &self.rank_keys, ranked_keys, &take)
        }
    }

    /// # Safety
    ///
    /// As for `run`, and `keys` and `take` must have `step`'s length.
    unsafe fn rank_and_take(
        &self,
        call: &Call,
        scratch: Scratch,
        step: &Step<'a>,
        keys: *const c_void,
        take: &hipprim_take_first_params,
    ) -> Result<()> {
        let arrays = Arrays::ranking(keys, take.ranked.items.cast_mut());
        // SAFETY: there is room for any step's ranks, and a thread for each place in the output.
        unsafe {
            step.sort.ordered_by(self.keys.order_in(scratch)).run(
                call,
                scratch,
                arrays,
                Length(take.length),
            )?;
            call.launch_plain(
                TAKE_FIRST,
                (self.request.rows() * self.request.k).div_ceil(UNTILED_THREADS),
                take,
            )
        }
    }

    /// Copies the candidates among the compared `keys` together, and returns `take` for those.
    ///
    /// # Safety
    ///
    /// As for `run`.
    unsafe fn keep_candidates(
        &self,
        call: &Call,
        scratch: Scratch,
        groups: &Groups<'a>,
        keys: *mut c_void,
        take: hipprim_take_first_params,
    ) -> Result<hipprim_take_first_params> {
        let chosen = scratch.bytes_at(groups.chosen);
        let words = Words::of(self.keys.key_bytes, &[keys]);
        let params = hipprim_groups_params {
            keys,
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
            lane_shift: groups.lane_shift,
            word_bytes: words.word_bytes,
            words_per_item: words.words_per_item as u32,
        };
        // The words are numbered as the fields of `hipprim_top_lengths` are.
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
            keys_out: ptr::null_mut(),
            indices_out: params.chosen,
            ..take
        };
        // SAFETY: the layout has room for each row's bests, chosen groups and candidates.
        unsafe {
            let blocks = (of_bests.most() << params.lane_shift).div_ceil(UNTILED_THREADS);
            call.launch_shape(
                &self.keys.order_in(scratch),
                BEST_OF_GROUPS,
                [blocks, UNTILED_THREADS],
                &params,
            )?;
            self.rank_and_take(call, scratch, &groups.rank_bests, params.bests, &choose)?;
            groups.sort_chosen.sort.run(call, scratch, Arrays::keys(chosen, chosen), of_chosen)?;
            call.launch_plain(
                GATHER_GROUPS,
                of_candidates.most().div_ceil(UNTILED_THREADS),
                &params,
            )?;
        }
        Ok(hipprim_take_first_params {
            length: of_candidates.0,
            chosen: params.chosen,
            group_shift: groups.shift,
            ..take
        })
    }
}
