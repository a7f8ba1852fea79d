// Finds which of the offsets fall in each tile of the kernel that follows.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/segments/abi.h"

HIPPRIM_BEGIN

// A thread for each tile, and one more.
struct CountBoundaries : MapKernel {
    using Params = hipprim_count_boundaries_params;
    using Functor = Nothing;

    // Even among unsorted offsets, a binary search never gives less for a later tile.
    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const Segments segments(params.segments, length_of(params.length));
        const u64 tile = grid.block * max_threads + thread_index();
        if (tile > params.tiles) return;
        u64 before = 0;
        for (u64 step = u64(1) << highest_bit(segments.count + 1); step; step /= 2) {
            u64 last[1];
            segments.positions(last,
                               [&](unsigned) { return lesser(before + step - 1, segments.count); });
            if (before + step - 1 <= segments.count && last[0] < tile * params.tile_len)
                before += step;
        }
        params.segments.before_tile[tile] = before;
    }
};

HIPPRIM_END
