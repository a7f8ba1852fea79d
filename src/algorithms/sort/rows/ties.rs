//! Finds the rows that the keys so far have not told apart.

use hipprim_config::algorithms::sort::rows::LIST_TIES;

use crate::error::Result;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::look_back::LookBack;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{
    HIPPRIM_TIES_ITEMS, hipprim_indices, hipprim_list_ties_params, hipprim_segments,
};
use crate::types::index::IndexType;
use crate::types::length::Length;

const TILE: usize = UNTILED_THREADS * HIPPRIM_TIES_ITEMS as usize;

pub(super) struct Ties {
    marks: Slot,
    rows: Slot,
    places: Slot,
    offsets: Slot,
    counts: Slot<u64>,
    look_back: LookBack,
}

/// The rows that a round sorts.
#[derive(Clone, Copy)]
pub(super) struct Tied {
    pub(super) rows: hipprim_indices,
    pub(super) places: hipprim_indices,
    pub(super) length: Length,
    /// None for the first round, which sorts all rows as one.
    pub(super) groups: Option<hipprim_segments>,
}

impl Ties {
    pub(super) fn new(parts: &mut LayoutBuilder, len: usize, row: IndexType) -> Result<Self> {
        let place = IndexType::holding(len);
        Ok(Self {
            marks: parts.array("marks", len, 1),
            rows: parts.array("tied rows", len, row.bytes),
            places: parts.array("tied places", len, place.bytes),
            // A group has at least two rows.
            offsets: parts.array("tied groups", len / 2 + 1, place.bytes),
            counts: parts.words("tied counts", 2),
            look_back: LookBack::new(parts, len.div_ceil(TILE), 2 * size_of::<u64>(), len)?,
        })
    }

    pub(super) fn marks(&self, scratch: Scratch) -> *mut u8 {
        scratch.bytes_at(self.marks).cast()
    }

    /// With `skips_spent`, it leaves out the rows for which the last key was their columns' last.
    ///
    /// # Safety
    ///
    /// `scratch` must have the layout that this is part of, with a mark for each of `all_rows`.
    pub(super) unsafe fn list(
        &self,
        call: &Call,
        scratch: Scratch,
        all_rows: hipprim_indices,
        length: Length,
        skips_spent: bool,
    ) -> Result<Tied> {
        let (len, counts) = (length.most(), scratch.at(self.counts));
        let (place, tiles) = (IndexType::holding(len), len.div_ceil(TILE));
        let params = hipprim_list_ties_params {
            // SAFETY: passed on to the caller.
            look_back: unsafe { self.look_back.start(call, scratch, [1, tiles])? },
            length: length.0,
            marks: self.marks(scratch),
            skips_spent: skips_spent.into(),
            all_rows,
            rows: hipprim_indices { items: scratch.bytes_at(self.rows), ..all_rows },
            places: place.at(scratch.bytes_at(self.places)),
            offsets: place.at(scratch.bytes_at(self.offsets)),
            counts,
        };
        // SAFETY: the lists have room for every row.
        unsafe { call.launch_plain(LIST_TIES, tiles, &params)? };
        let count = |which| IndexType::of::<u64>().at(counts.wrapping_add(which).cast());
        let groups = hipprim_segments {
            offsets: params.offsets,
            count: Length::up_to(len / 2, count(1)).0,
            row_len: 0,
            row_stride: 0,
        };
        let length = Length::up_to(len, count(0));
        Ok(Tied { rows: params.rows, places: params.places, length, groups: Some(groups) })
    }
}
