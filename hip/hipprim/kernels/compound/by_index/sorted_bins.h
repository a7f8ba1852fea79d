// What goes before and after a sort of the rows by their bins, which a reduction then takes as
// segments.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/compound/by_index/load_bins.h"

HIPPRIM_BEGIN

template <class Shape>
struct MakeBinKeys : Shape {
    using Params = hipprim_bin_keys_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        const u64 first = grid.block * Shape::tile;
        const unsigned count =
            unsigned(clamped_rest<u64>(length_of(params.rows.length), first, Shape::tile));
        const auto run_at = [count](unsigned turn) {
            return LooseRun{Shape::offset_in_tile(turn), Shape::offset_in_tile(turn) < count};
        };
        store_loose_runs(params.keys + first, false, run_at,
                         load_bins<1, Shape::turns>(params.rows, first, run_at).bins);
    }
};

template <class Shape>
struct FindBinStarts : Shape {
    using Params = hipprim_bin_keys_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        const u64 len = length_of(params.rows.length);
        Shape::for_each_in_turn(grid, u64(params.rows.bins) + 1, [&](u64 bin) {
            u64 before = 0;
            for (u64 step = u64(1) << highest_bit(len | 1); step; step /= 2)
                before += before + step <= len && params.keys[before + step - 1] < bin ? step : 0;
            params.offsets[bin] = before;
        });
    }
};

HIPPRIM_END
