//! The scratch through which a kernel's tiles hand on their folds: see `hip/hipprim/grid/look_back.h`.

use std::iter;

use super::scratch::{LayoutBuilder, Scratch, Slot};
use crate::error::{Error, Result};
use crate::runtime::call::Call;
use crate::sys::abi::{HIPPRIM_LOOK_BACK_RADIX, hipprim_look_back};

#[derive(Clone, Copy)]
pub(crate) struct LookBack {
    next_tile: Slot<u64>,
    tree: Slot<u64>,
    fold_bytes: usize,
}

/// A lone tile needs none.
fn tree_words(tiles: usize, fold_bytes: usize) -> usize {
    let radix = HIPPRIM_LOOK_BACK_RADIX as usize;
    let levels = iter::successors((tiles > 1).then_some(tiles), |&nodes| {
        (nodes >= radix).then(|| nodes.div_ceil(radix))
    });
    levels.sum::<usize>() * fold_bytes.div_ceil(4)
}

impl LookBack {
    /// Makes room for up to `tiles`. `len` is the call's length, which an error names.
    pub(crate) fn new(
        parts: &mut LayoutBuilder,
        tiles: usize,
        fold_bytes: usize,
        len: usize,
    ) -> Result<Self> {
        // Tile ids have 32 bits.
        u32::try_from(tiles).map_err(|_| Error::SizeOverflow { len })?;
        let next_tile = parts.words("next tile id", usize::from(tiles > 1));
        Ok(Self {
            next_tile,
            tree: parts.words("look-back", tree_words(tiles, fold_bytes)),
            fold_bytes,
        })
    }

    /// Queues what must go before the first of a kernel's launches.
    ///
    /// # Safety
    ///
    /// `scratch` must have the layout that this is part of, with room for `tiles`.
    pub(crate) unsafe fn reset(
        &self,
        call: &Call,
        scratch: Scratch,
        tiles: usize,
    ) -> Result<hipprim_look_back> {
        let next_tile = scratch.at(self.next_tile);
        if tiles > 1 {
            // SAFETY: the tree directly follows the counter's one word.
            unsafe { call.clear_words(next_tile, 1 + tree_words(tiles, self.fold_bytes))? };
        }
        Ok(hipprim_look_back {
            next_tile: next_tile.cast(),
            tree: scratch.at(self.tree),
            tiles: tiles as u32,
        })
    }
}

#[test]
fn a_full_level_has_one_above_it_and_a_word_holds_four_bytes_of_a_fold() {
    let tiles = [0, 1, 2, 31, 32, 33, 1024];
    assert_eq!(tiles.map(|tiles| tree_words(tiles, 4)), [0, 0, 2, 31, 33, 35, 1057]);
    assert_eq!([1, 8, 9].map(|fold_bytes| tree_words(5, fold_bytes)), [5, 10, 15]);
}
