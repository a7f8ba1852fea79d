//! How many levels a counting sort launches, and how much each can have to do.

use hipprim_config::algorithms::sort::counting_configs::MAX_EXACT_KEY_BYTES;

use crate::sys::abi::{HIPPRIM_DIGITS, HIPPRIM_MOST_LEVELS};

pub(super) const DIGITS: usize = HIPPRIM_DIGITS as usize;

/// Beyond the second level, a bucket of up to this length is merged. That is about as fast as
/// splitting it, and keeps the parts few.
const LONGEST_MERGED: usize = 1 << 15;

pub(super) const MOST_TILES_PER_CHUNK: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub(super) count: usize,
    /// The longest part that one level is meant to split into tiles.
    pub(super) reach: usize,
    /// Whether short inputs are to take every path that long ones do.
    pub(super) is_forced: bool,
    len: usize,
    /// The longest bucket that the last step sorts, or 0 if there is no such step.
    last_tile: usize,
    longest_merged: usize,
}

impl Levels {
    pub(super) fn new(len: usize, key_bytes: usize, last_tile: usize, is_forced: bool) -> Self {
        if key_bytes <= MAX_EXACT_KEY_BYTES {
            return Self {
                count: key_bytes,
                reach: 0,
                is_forced,
                len,
                last_tile: 0,
                longest_merged: 0,
            };
        }
        let (reach, longest_merged) = if is_forced {
            (4 * last_tile, last_tile)
        } else {
            // Even random keys need a tenth of a tile to spare.
            (DIGITS * (last_tile - last_tile / 10), LONGEST_MERGED.max(last_tile))
        };
        let further = len.div_ceil(reach).next_power_of_two().ilog2().div_ceil(DIGITS.ilog2());
        let count = 1 + further.max(1) as usize + usize::from(is_forced);
        Self {
            count: count.min(HIPPRIM_MOST_LEVELS as usize),
            reach,
            is_forced,
            len,
            last_tile,
            longest_merged,
        }
    }

    /// So many chunks fill any card. Longer chunks leave fewer counts to add up.
    pub(super) fn enough_chunks(&self) -> usize {
        if self.is_forced { 2 } else { 2048 }
    }

    /// The longest bucket that `level` leaves alone.
    pub(super) fn splits_above(&self, level: usize) -> usize {
        match level {
            _ if level == self.count => usize::MAX,
            0 | 1 => self.last_tile,
            _ => self.longest_merged,
        }
    }

    pub(super) fn most_parts(&self, level: usize) -> usize {
        let by_length = (self.len / (self.splits_above(level) + 1)).max(1);
        DIGITS.saturating_pow(level as u32).min(by_length)
    }

    /// The most parts of any one level.
    pub(super) fn widest(&self) -> usize {
        (0..self.count).map(|level| self.most_parts(level)).max().unwrap_or(0)
    }

    /// Two neighbouring tiles hold more than one could, unless a bucket of over a quarter of a tile
    /// lies between them, or the end of a part.
    pub(super) fn most_last_tiles(&self) -> usize {
        9 * self.len.div_ceil(self.last_tile) + self.count * self.widest()
    }
}
