//! The arithmetic of merge passes: how many runs each merges, and how its output is cut into tiles.

use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;

/// A pass merges each group of `runs` sorted runs of `run_len` items into one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    pub(super) run_len: usize,
    pub(super) runs: usize,
}

/// The fewest passes, with the levels of merging spread evenly: a pass costs at least a trip
/// through memory, and each level beyond what that hides costs more.
pub(super) fn passes(
    config: &MergeSortConfig,
    len: usize,
) -> impl ExactSizeIterator<Item = Pass> + use<> {
    let mut run_len = config.sort_tile();
    let mut levels = len.div_ceil(run_len).next_power_of_two().ilog2();
    let passes = levels.div_ceil(config.runs_per_pass.ilog2());
    (0..passes).map(move |done| {
        let own_levels = levels.div_ceil(passes - done);
        let pass = Pass { run_len, runs: 1 << own_levels };
        levels -= own_levels;
        run_len = run_len.saturating_mul(pass.runs);
        pass
    })
}

/// The count up to which a step has nothing to do, where step 0 is the tile sort. Passes drop out
/// in pairs, from the last, so that the one before them has written the output.
pub(super) fn idle_up_to(passes: &[Pass], step: usize) -> u64 {
    let Some(steps_after) = passes.len().checked_sub(step) else { return u64::MAX };
    let first_of_pair = step.checked_sub(2 - steps_after % 2);
    first_of_pair.map_or(0, |index| passes[index].run_len as u64)
}

/// The output tiles of a merge-path pass. None crosses from one group to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub(super) tile_len: usize,
    pub(super) tiles_per_group: usize,
    pub(super) tiles: usize,
}

impl Pass {
    /// Tiles are evened out, so that no group ends in a sliver that takes a block to itself.
    pub(super) fn tiling(&self, config: &MergeSortConfig, len: usize) -> Tiling {
        let group = self.run_len.saturating_mul(self.runs).min(len);
        let tile_len = group.div_ceil(group.div_ceil(config.merge_tile())).next_multiple_of(16);
        let tiles_per_group = group.div_ceil(tile_len);
        Tiling {
            tile_len,
            tiles_per_group,
            tiles: len / group * tiles_per_group + (len % group).div_ceil(tile_len),
        }
    }
}

/// A bound on any pass's tiles times its runs, which never falls as `len` grows.
pub(crate) fn most_splits(config: &MergeSortConfig, len: u64) -> u64 {
    if len <= config.merge_path_above {
        return 0;
    }
    let whole_tiles = len / config.merge_tile() as u64 + 2;
    // Each group can add a tile by evening out, and another by rounding up.
    let first_runs = len / config.sort_tile() as u64 + 1;
    whole_tiles * u64::from(config.runs_per_pass) + 2 * first_runs
}

#[cfg(test)]
mod tests {
    use hipprim_config::knobs::Knobs;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn passes_fall_idle_in_pairs() {
        let all = [10, 20, 40, 80].map(|run_len| Pass { run_len, runs: 2 });
        let idle = |passes| [0, 1, 2, 3, 4].map(|step| idle_up_to(&all[..passes], step));
        assert_eq!(idle(4), [0, 10, 10, 40, 40]);
        assert_eq!(idle(3), [0, 0, 20, 20, u64::MAX]);
    }

    #[test]
    fn only_the_merge_path_reserves_splits() {
        let config = MergeSortConfig::from_fields(&[64, 5, 64, 64, 128, 7, 9999, 8, 1]);
        assert_eq!([9999, 10_000].map(|len| most_splits(&config, len)), [0, 13 * 8 + 2 * 32]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 20_000, ..Default::default() })]

        #[test]
        fn passes_merge_everything_within_the_reserved_splits(
            waves in [1..=32u32, 1..=32], items in [1..=127u32, 1..=127], levels in 1..=3u32, len in 1..1usize << 40, shift in 0..40u32,
        ) {
            let fields = [32 * waves[0], items[0], 64, 64, 32 * waves[1], items[1], 0, 1 << levels, 1];
            let config = MergeSortConfig::from_fields(&fields.map(u64::from));
            let len = (len >> shift).max(1);
            let mut sorted = config.sort_tile();
            for pass in passes(&config, len) {
                let tiling = pass.tiling(&config, len);
                prop_assert!(pass.run_len == sorted && sorted < len && (2..=1 << levels).contains(&pass.runs));
                prop_assert!(tiling.tile_len <= config.merge_tile() && tiling.tiles * tiling.tile_len >= len);
                prop_assert!((tiling.tiles * pass.runs) as u64 <= most_splits(&config, len as u64));
                sorted *= pass.runs;
            }
            prop_assert!(sorted >= len);
        }
    }
}
