// Checks the offsets, and finds which of them fall in each tile of the kernel that follows.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/grid/offsets_check.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/shared/boundaries/abi.h"

HIPPRIM_BEGIN

// The first blocks search, if any tiles are wanted, with a wave for each. The others check.
struct CountBoundaries : Untiled {
    using Params = hipprim_count_boundaries_params;
    using Shared = OffsetsCheck::Shared;
    static constexpr unsigned tiles_per_block = HIPPRIM_BOUNDARY_TILES;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        if (const u64 first_checker = grid.blocks - params.check.blocks;
            grid.block >= first_checker)
            return OffsetsCheck::run(params.segments, params.check, u32(grid.block - first_checker),
                                     shared);
        const Offsets offsets(params.segments, length_of(params.length));
        HIPPRIM_NO_UNROLL
        for (unsigned own = wave_index(); own < tiles_per_block; own += max_threads / wave_size) {
            const u64 tile = grid.block * tiles_per_block + own;
            if (tile > params.tiles) return;
            const u64 before = offsets.boundaries_before_tile(tile * params.tile_len);
            if (lane_index() == 0) params.before_tile[tile] = before;
        }
    }
};

HIPPRIM_END
