// Shares the segments out among tiles.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/grid/offsets_check.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/sort/segments/long_tiles.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

// A thread for each window. That is one row or no longer than a tile, so only its last segment may
// not fit. The blocks that check the offsets come last.
struct PackSegments : Untiled {
    using Params = hipprim_segment_sort_params;
    using Shared = OffsetsCheck::Shared;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        if (const u64 first_checker = grid.blocks - params.check.blocks;
            grid.block >= first_checker)
            return OffsetsCheck::run(params.segments, params.check, u32(grid.block - first_checker),
                                     shared);
        const Offsets offsets(params.segments, length_of(params.length));
        const u64 window = grid.block * max_threads + thread_index();
        hipprim_packed_tile last{};
        if (window < params.windows) last = pack(params, offsets, window);
        for (LaneMask lanes = ballot(is_long(params, last)); lanes; lanes &= lanes - 1)
            list_long_segment(params.merged, broadcast(last.first, lowest_bit(lanes)),
                              broadcast(last.count, lowest_bit(lanes)));
    }

    HIPPRIM_FN static bool is_long(const Params& params, const hipprim_packed_tile& segment) {
        return segment.count > params.merged.tile_len;
    }

    // Returns the last segment, if it lies apart.
    HIPPRIM_FN static hipprim_packed_tile pack(const Params& params, const Offsets& offsets,
                                               u64 window) {
        hipprim_packed_tile together{}, apart{};
        if (params.segments.offsets.items) {
            divide(params, offsets, window, together, apart);
        } else {
            const Stretch row = row_at(params.segments, window, offsets.len);
            apart = {row.first, row.count, window, 1};
        }
        params.packed_tiles[window] = together;
        params.packed_tiles[params.windows + window] =
            choose(is_long(params, apart), hipprim_packed_tile{}, apart);
        return apart;
    }

    HIPPRIM_FN static void divide(const Params& params, const Offsets& offsets, u64 window,
                                  hipprim_packed_tile& together, hipprim_packed_tile& apart) {
        const auto stretch = [&](u64 first_segment, u64 end_segment) {
            const u64 first = offsets.position(first_segment), end = offsets.position(end_segment);
            return hipprim_packed_tile{offsets.start + first, greater(end, first) - first,
                                       first_segment, end_segment - first_segment};
        };
        const auto before = offsets.boundaries_before<2>(
            {window * params.window_len, (window + 1) * params.window_len});
        const u64 first = lesser(before[0], offsets.count), end = lesser(before[1], offsets.count);
        together = stretch(first, end);
        if (together.count > params.merged.tile_len) {
            together = stretch(first, end - 1), apart = stretch(end - 1, end);
            together.count = lesser<u64>(together.count, params.merged.tile_len);
        }
    }
};

HIPPRIM_END
