//! The levels of samples in front of a search's keys: see `hip/hipprim/kernels/search/bounds/abi.h`.

use hipprim_config::algorithms::search::bounds::{SamplesThreshold, TAKE_SAMPLES};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::derived_keys::ComparedKeys;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::operands::{Array, Words};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_sorted_keys, hipprim_take_samples_params};
use crate::types::length::Length;

/// A level with fewer would leave no room before it for the next.
const FEWEST_IN_LEVEL: usize = 512;

pub(super) struct Samples {
    slot: Slot,
    /// The lowest level and the highest, if there are any.
    levels: Option<[u32; 2]>,
}

impl Samples {
    pub(super) fn new(
        parts: &mut LayoutBuilder,
        keys: &ComparedKeys,
        [sorted_len, needles]: [usize; 2],
        arch: &Arch,
    ) -> Self {
        let SamplesThreshold { samples_from, .. } =
            Configs::new(&keys.order, arch, Sizes::of_key(keys.key_bytes)).default_for(0);
        // A sample must be likely to be read, so there are no more of them than needles.
        let is_worth = sorted_len.min(needles) as u64 >= samples_from;
        let most = if is_worth { needles.min(sorted_len / 16) } else { 0 };
        let fits = |level: &u32| (FEWEST_IN_LEVEL..=most).contains(&(sorted_len >> (4 * level)));
        let levels = (1..16).find(fits).zip((1..16).rfind(fits)).map(<[u32; 2]>::from);
        Self { slot: parts.array("key samples", most + most / 8, keys.key_bytes), levels }
    }

    /// # Safety
    ///
    /// `scratch` must have the layout that was made for `keys`, which the call must be free to read.
    pub(super) unsafe fn take(
        &self,
        call: &Call,
        scratch: Scratch,
        keys: Array,
        length: Length,
    ) -> Result<hipprim_sorted_keys> {
        let ([lowest_level, highest_level], samples) =
            (self.levels.unwrap_or([1, 0]), scratch.bytes_at(self.slot));
        let sorted = hipprim_sorted_keys {
            keys: keys.address,
            length: length.0,
            samples,
            lowest_level,
            highest_level,
        };
        if self.levels.is_some() {
            let Words { word_bytes, words_per_item } = Words::of(keys.item_bytes, &[keys.address]);
            let params = hipprim_take_samples_params {
                sorted,
                word_bytes,
                words_per_item: words_per_item as u32,
            };
            let blocks = (keys.len >> (4 * lowest_level)).div_ceil(UNTILED_THREADS);
            // SAFETY: the layout has room for the lowest level, and an eighth more before it.
            unsafe { call.launch_plain(TAKE_SAMPLES, blocks, &params)? };
        }
        Ok(sorted)
    }
}
