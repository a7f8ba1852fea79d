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

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const Segments segments(params.segments, length_of(params.length));
        const u64 tile = grid.block * max_threads + thread_index();
        if (tile <= params.tiles)
            params.segments.before_tile[tile] = segments.search_boundaries(tile * params.tile_len);
    }
};

HIPPRIM_END
