//! Sorts a table's row numbers by its first key, and then those that still tie by each later one.

mod rounds;
mod ties;

use std::ffi::c_void;
use std::{mem, ptr};

use hipprim_config::algorithms::sort::rows::{
    MAKE_ROW_KEYS, MEASURE_COLUMNS, RowsThreshold, SETTLE_ROWS,
};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use self::rounds::{Round, rounds_of};
use self::ties::{Tied, Ties};
use super::job::Arrays;
use super::plan::{Method, Payload, SortPlan, SortRequest};
use crate::algorithms::map::launch_sequence;
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::operands::Array;
use crate::plan::row_keys::{RowKey, RowKeys};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{HIPPRIM_MOST_FIELDS, hipprim_indices, hipprim_round_params};
use crate::types::binding::Binding;
use crate::types::index::{IndexType, NO_INDICES};
use crate::types::length::Length;

const RANGE_WORDS: usize = 2 * HIPPRIM_MOST_FIELDS as usize;

pub(super) struct RowsPlan<'a> {
    sets: Vec<RowKey<'a>>,
    /// The ties are listed anew before each stage but the first. Within one, the most significant key
    /// comes first.
    stages: Vec<Vec<(Round<'a>, SortPlan<'a>)>>,
    ties: Option<Ties>,
    is_long: bool,
    ranges: Slot<u64>,
    index: IndexType,
    column: Slot,
}

/// What every step of one run needs.
#[derive(Clone, Copy)]
struct Run<'a> {
    call: &'a Call<'a>,
    scratch: Scratch<'a>,
    /// The fields' addresses count from here.
    base: *const c_void,
    all_rows: hipprim_indices,
}

impl<'a> RowsPlan<'a> {
    /// `long_from` takes the place of the tables' thresholds.
    pub(super) fn new(
        parts: &mut LayoutBuilder,
        RowKeys(sets): RowKeys<'a>,
        index: IndexType,
        len: usize,
        long_from: Option<usize>,
        arch: &'a Arch,
    ) -> Result<Self> {
        index.check_holds(len)?;
        let threshold: RowsThreshold =
            Configs::new(&Binding::none(), arch, Sizes::NONE).default_for(0);
        let is_long = len as u64 >= long_from.map_or(threshold.packing_from, |from| from as u64);
        let rounds = rounds_of(&sets, is_long);
        // No kernel finds the ties of a user's comparator, so all keys from the first such make one stage.
        let is_own = |round: &Round| matches!(sets[round.set], RowKey::Own { .. });
        let (alone, together) =
            rounds.split_at(rounds.iter().position(is_own).unwrap_or(rounds.len()));
        let stages =
            Vec::from_iter(alone.chunks(1).chain([together]).filter(|own| !own.is_empty()));

        let widest = rounds.iter().map(|round| round.key_bytes).max().unwrap_or(0);
        let column = parts.array("column", len, widest);
        let ranges = parts.words("ranges", sets.len() * RANGE_WORDS);
        let ties = (stages.len() > 1).then(|| Ties::new(parts, len, index)).transpose()?;
        let mut plan = |stage: usize, round: Round<'a>| {
            let method = if stage == 0 { Method::Fastest(long_from) } else { Method::WithinTies };
            let (order, key_bytes, payload) =
                (round.order, round.key_bytes, Payload::Values(index.bytes));
            let request = SortRequest { order, key_bytes, payload, len, method };
            Ok((round, parts.temporary(|parts| request.plan(parts, arch))?))
        };
        let stages = (stages.into_iter().enumerate())
            .map(|(stage, rounds)| rounds.iter().map(|&round| plan(stage, round)).collect())
            .collect::<Result<_>>()?;
        Ok(Self { sets, stages, ties, is_long, ranges, index, column })
    }

    /// The fields' addresses count from `base`.
    ///
    /// # Safety
    ///
    /// The keys and `indices` must have this plan's length, and `scratch` the layout that it is part of.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        base: *const c_void,
        indices: *mut c_void,
        length: Length,
    ) -> Result<()> {
        let all_rows = self.index.at(indices);
        let run = Run { call, scratch, base, all_rows };
        let mut tied = Tied { rows: all_rows, places: NO_INDICES, length, groups: None };
        // Our own first key comes from the rows as they lie, and its sort numbers them on the way.
        let mut are_numbered = !matches!(self.sets.first(), Some(RowKey::Made(_)));
        // SAFETY: the indices are always a permutation, and the scratch has room for any one key and
        // for the sort of it.
        unsafe {
            if are_numbered {
                launch_sequence(call, all_rows, length)?;
            }
            self.measure(run, length)?;
            for (stage, rounds) in self.stages.iter().enumerate() {
                let leading = &rounds[0].0;
                if let Some(ties) = self.ties.as_ref().filter(|_| stage > 0) {
                    tied = ties.list(call, scratch, all_rows, length, leading.skipped > 0)?;
                }
                // Stable sorts from the last key to the first leave the earlier keys in charge.
                for (round, sort) in rounds.iter().rev() {
                    self.sort(run, round, sort, tied, mem::replace(&mut are_numbered, true))?;
                }
                if let Some(ties) = &self.ties {
                    let is_last = stage + 1 == self.stages.len();
                    let marks = if is_last { ptr::null_mut() } else { ties.marks(scratch) };
                    let params = hipprim_round_params { marks, ..self.params(run, leading, tied) };
                    call.launch_each(&Binding::none(), SETTLE_ROWS, length.most(), &params)?;
                }
            }
        }
        Ok(())
    }

    /// Numbers that fit in one key anyway are not worth it. All strings are, as that checks their offsets.
    fn is_measured(&self, set: usize) -> bool {
        matches!(self.sets[set], RowKey::Made(made) if made.strings().is_some() || (self.is_long && made.bits() > 64))
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run).
    unsafe fn measure(&self, run: Run, length: Length) -> Result<()> {
        let rounds = self.stages.iter().flatten().map(|(round, _)| round);
        let measured =
            Vec::from_iter(rounds.filter(|own| own.skipped == 0 && self.is_measured(own.set)));
        let words = if measured.is_empty() { 0 } else { self.sets.len() * RANGE_WORDS };
        let blocks =
            length.most().div_ceil(UNTILED_THREADS).min(8 * run.call.device().compute_units());
        let all = Tied { rows: NO_INDICES, places: NO_INDICES, length, groups: None };
        // SAFETY: each set has its own words, and the rest is passed on to the caller.
        unsafe {
            run.call.clear_words(run.scratch.at(self.ranges), words)?;
            (measured.into_iter()).try_for_each(|round| {
                run.call.launch_plain(MEASURE_COLUMNS, blocks, &self.params(run, round, all))
            })
        }
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run). The rows must hold their numbers, if they `are_numbered`.
    unsafe fn sort(
        &self,
        run: Run,
        round: &Round,
        sort: &SortPlan,
        tied: Tied,
        are_numbered: bool,
    ) -> Result<()> {
        let (Run { call, scratch, .. }, len) = (run, tied.length.most());
        let (column, rows) = (scratch.bytes_at(self.column), tied.rows.items.cast_mut());
        let read = if are_numbered { tied.rows } else { NO_INDICES };
        // SAFETY: passed on to the caller.
        unsafe {
            if let RowKey::Own { keys, key_bytes, .. } = self.sets[round.set] {
                call.gather(
                    Array { address: keys, len, item_bytes: key_bytes },
                    read,
                    tied.length,
                    column,
                )?;
            } else {
                let params = self.params(run, round, Tied { rows: read, ..tied });
                call.launch_each(&Binding::none(), MAKE_ROW_KEYS, len, &params)?;
            }
            let arrays = Arrays::keys(column, column).values(read.items, rows);
            let sort = tied.groups.map_or(*sort, |groups| sort.within(groups));
            sort.run(call, scratch, arrays, tied.length)
        }
    }

    fn params(&self, run: Run, round: &Round, tied: Tied) -> hipprim_round_params {
        // SAFETY: it holds only numbers and pointers.
        let mut params: hipprim_round_params = unsafe { mem::zeroed() };
        if let RowKey::Made(made) = self.sets[round.set] {
            params.columns =
                made.writing(run.call, run.base, tied.length, run.scratch.bytes_at(self.column));
        }
        if self.is_measured(round.set) {
            params.ranges = run.scratch.at(self.ranges).wrapping_add(round.set * RANGE_WORDS);
        }
        params.columns.length = tied.length.0;
        hipprim_round_params {
            skipped: round.skipped,
            key_bytes: round.key_bytes as u32,
            is_rest: round.is_rest.into(),
            rows: tied.rows,
            places: tied.places,
            all_rows: run.all_rows,
            ..params
        }
    }
}
