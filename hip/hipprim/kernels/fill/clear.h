// Zeroes a few words of scratch. Unlike the runtime's own fill, the next kernel can overlap it.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/fill/abi.h"

HIPPRIM_BEGIN

struct Clear : MapKernel {
    using Params = hipprim_clear_params;
    using Functor = Nothing;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        for_each_index(grid, params.words, [&](u64 index) { params.output[index] = 0; });
    }
};

HIPPRIM_END
