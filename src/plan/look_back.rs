//! The memory through which a kernel's tiles hand on their folds: see `hip/hipprim/grid/look_back.h`.

use std::ptr;

use super::scratch::{LayoutBuilder, Scratch, Slot};
use crate::error::{Error, Result};
use crate::runtime::call::Call;
use crate::sys::abi::hipprim_look_back;

/// For a kernel in which no tile waits for another.
pub(crate) const NO_LOOK_BACK: hipprim_look_back =
    hipprim_look_back { next_tile: ptr::null_mut(), trees: ptr::null_mut(), tiles: 1, stale: 0 };

#[derive(Clone, Copy)]
pub(crate) struct LookBack {
    words: Slot<u64>,
    fold_bytes: usize,
}

/// The counter, and then two nodes for each tile. A word holds four bytes of a fold.
fn words_for(tiles: usize, fold_bytes: usize) -> usize {
    if tiles > 1 { 1 + 2 * tiles * fold_bytes.div_ceil(4) } else { 0 }
}

impl LookBack {
    /// Makes room for up to `tiles` in all rows together. `len` is the call's length, which an error names.
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        tiles: usize,
        fold_bytes: usize,
        len: usize,
    ) -> Result<Self> {
        // Tile ids have 32 bits.
        u32::try_from(tiles).map_err(|_| Error::SizeOverflow { len })?;
        Ok(Self { words: parts.look_back(words_for(tiles, fold_bytes)), fold_bytes })
    }

    /// Makes it ready for one kernel, which has so many rows of so many tiles. That takes a launch only
    /// in the caller's scratch, which may hold garbage.
    ///
    /// # Safety
    ///
    /// `scratch` must have the layout that this is part of, with room for those tiles.
    pub(crate) unsafe fn start(
        &self,
        call: &Call,
        scratch: Scratch,
        [rows, tiles]: [usize; 2],
    ) -> Result<hipprim_look_back> {
        if tiles <= 1 {
            return Ok(NO_LOOK_BACK);
        }
        let (words, stale) = match scratch {
            Scratch::Streams(own) => own.next_look_back(),
            Scratch::Callers(_) => {
                let words = scratch.at(self.words);
                // SAFETY: passed on to the caller.
                unsafe { call.clear_words(words, words_for(rows * tiles, self.fold_bytes))? };
                (words, 0)
            }
        };
        Ok(hipprim_look_back {
            next_tile: words.cast(),
            trees: words.wrapping_add(1),
            tiles: tiles as u32,
            stale,
        })
    }
}
