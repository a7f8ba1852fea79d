// Finds where each output tile of a merge pass ends in each of its runs.
#pragma once

#include "hipprim/kernels/sort/merging/merge_tiles.h"
#include "hipprim/wave/split_runs.h"

HIPPRIM_BEGIN

template <class Key, class Less>
struct FindSplits {
    using Params = hipprim_find_splits_params;
    using Functor = Less;
    using Shared = Nothing;
    static constexpr unsigned max_threads = 1024, data_registers = 0;

    // A wave takes a few neighbouring tiles, as the search for each can start from the one before.
    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared&, GridPosition grid) {
        const hipprim_merge_pass& pass = params.pass;
        const SortStep step(params.io);
        if (step.is_idle()) return;
        const u64 first =
            (grid.block * (block_threads() / wave_size) + wave_index()) * params.tiles_per_wave;
        const u64 end = lesser<u64>(first + params.tiles_per_wave, tiles_in_use(pass, step));
        const bool undoes_flip = step.is_last() && (params.io.flip[0] | params.io.flip[1]);
        const bool has_work = !params.only_if_unsorted || *params.only_if_unsorted || undoes_flip;
        const RunLanes lanes(pass.runs);
        u64 used = 0;
        for (u64 index = first; index < end; ++index) {
            const MergeTile tile(pass, u32(index));
            const bool follows_previous = index > first && tile.index_in_group > 0;
            if (has_work)
                used = find_end(params, step.len, tile, lanes, used, follows_previous, less);
            if (lanes.probe == 0) pass.splits[index * pass.runs + lanes.run] = used;
        }
        if (params.report_unsorted) check_run_borders(params, step.len, grid, less);
    }

    HIPPRIM_FN static u64 find_end(const Params& params, u64 len, const MergeTile& tile,
                                   const RunLanes& lanes, u64 previous_end, bool follows_previous,
                                   const Less& less) {
        const hipprim_merge_pass& pass = params.pass;
        const u64 run_start = tile.run_start(pass, lanes.run);
        const u64 run_len = clamped_rest(len, run_start, pass.run_len);
        u64 used = 0, left = tile.start_in_group(pass) + pass.tile_len;
        if (left >= clamped_rest(len, tile.group_start, pass.run_len * pass.runs)) return run_len;

        const unsigned stride = 1u << params.io.sample_shift;
        if (follows_previous) {
            // Back to the last sample, so that long steps land on samples again.
            const unsigned given_back = unsigned(previous_end) & (stride - 1);
            used = previous_end - given_back;
            left = pass.tile_len + broadcast(lanes.sum_over_runs(given_back), 0);
        }
        const auto last_key = [&](u64 end) {
            const bool is_sample = params.samples && (end & (stride - 1)) == 0;
            const Key* const keys =
                static_cast<const Key*>(is_sample ? params.samples : params.io.keys_in);
            return keys[((run_start + end) >> (is_sample ? params.io.sample_shift : 0)) - 1];
        };
        return split_runs<Key>(lanes, run_len, used, left, last_key, less);
    }

    // If the first runs already follow on from each other, later passes have nothing to do:
    // after this one both sides hold the result.
    HIPPRIM_FN static void check_run_borders(const Params& params, u64 len, GridPosition grid,
                                             const Less& less) {
        const Key* const keys = static_cast<const Key*>(params.io.keys_in);
        const u64 run_len = params.pass.run_len, stride = grid.blocks * block_threads() * run_len;
        bool unsorted = false;
        for (u64 border = (grid.block * block_threads() + thread_index() + 1) * run_len;
             border < len; border += stride) {
            unsorted |= bool(less(keys[border], keys[border - 1]));
        }
        if (ballot(unsorted) && lane_index() == 0) store_relaxed(params.report_unsorted, 1);
    }
};

HIPPRIM_END
