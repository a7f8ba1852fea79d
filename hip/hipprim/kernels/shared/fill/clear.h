// Zeroes a few words of scratch. Unlike the runtime's own fill, the next kernel can overlap it.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/shared/fill/abi.h"

HIPPRIM_BEGIN

template <class Shape>
struct Clear : Shape {
    using Params = hipprim_clear_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        Shape::for_each_index(grid, params.words, [&](u64 index) { params.output[index] = 0; });
    }
};

HIPPRIM_END
