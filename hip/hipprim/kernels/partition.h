// Finds where each output tile of a merge pass ends in each of its runs.
#pragma once

#include "hipprim/grid/merge_tiles.h"
#include "hipprim/wave/select.h"

HIPPRIM_BEGIN

template <class Key, class Less>
struct Partition {
    using Params = hipprim_partition_params;
    using Functor = Less;
    using Shared = Nothing;
    static constexpr unsigned max_threads = 1024, data_registers = 0;

    // A wave takes a few neighbouring tiles, as the search for each can start from the one before.
    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared&, GridPosition grid) {
        const hipprim_merge_pass& pass = params.pass;
        const u64 first =
            (grid.block * (block_threads() / wave_size) + wave_index()) * params.tiles_per_wave;
        const u64 end = lesser<u64>(first + params.tiles_per_wave, pass.tiles);
        const bool has_work = !params.only_if_unsorted || *params.only_if_unsorted;
        const RunLanes lanes(pass.runs);
        u64 used = 0;
        for (u64 index = first; index < end; ++index) {
            const MergeTile tile(pass, u32(index));
            const bool follows_previous = index > first && tile.index_in_group > 0;
            if (has_work) used = find_end(params, tile, lanes, used, follows_previous, less);
            if (lanes.probe == 0) pass.splits[index * pass.runs + lanes.run] = used;
        }
        if (params.report_unsorted) check_run_borders(params, grid, less);
    }

    HIPPRIM_FN static u64 find_end(const Params& params, const MergeTile& tile,
                                   const RunLanes& lanes, u64 previous_end, bool follows_previous,
                                   const Less& less) {
        const hipprim_merge_pass& pass = params.pass;
        const u64 run_start = tile.run_start(pass, lanes.run);
        const u64 run_len = clamped_rest(params.len, run_start, pass.run_len);
        u64 used = 0, left = tile.start_in_group(pass) + pass.tile_len;
        if (left >= clamped_rest(params.len, tile.group_start, pass.run_len * pass.runs))
            return run_len;

        const unsigned stride = 1u << params.sample_shift;
        if (follows_previous) {
            // Back to the last sample, so that long steps land on samples again.
            const unsigned given_back = unsigned(previous_end) & (stride - 1);
            used = previous_end - given_back;
            left = pass.tile_len + broadcast(lanes.sum_over_runs(given_back), 0);
        }
        const auto last_key = [&](u64 end) {
            const bool is_sample = params.samples && (end & (stride - 1)) == 0;
            const Key* const keys =
                static_cast<const Key*>(is_sample ? params.samples : params.keys);
            return keys[((run_start + end) >> (is_sample ? params.sample_shift : 0)) - 1];
        };
        return wave_select<Key>(lanes, run_len, used, left, last_key, less);
    }

    // If the first runs already follow on from each other, later passes have nothing to do.
    HIPPRIM_FN static void check_run_borders(const Params& params, GridPosition grid,
                                             const Less& less) {
        const Key* const keys = static_cast<const Key*>(params.keys);
        const u64 run_len = params.pass.run_len, stride = grid.blocks * block_threads() * run_len;
        bool unsorted = false;
        for (u64 border = (grid.block * block_threads() + thread_index() + 1) * run_len;
             border < params.len; border += stride) {
            unsorted |= bool(less(keys[border], keys[border - 1]));
        }
        if (ballot(unsorted) && lane_index() == 0) store_relaxed(params.report_unsorted, 1);
    }
};

HIPPRIM_END
