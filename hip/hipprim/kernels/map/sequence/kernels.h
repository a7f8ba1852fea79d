// Writes 0, 1, 2 and so on.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/map/sequence/abi.h"

HIPPRIM_BEGIN

template <class Shape>
struct Sequence : Shape {
    using Params = hipprim_sequence_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        Shape::for_each_index(grid, length_of(params.length),
                              [&](u64 index) { store_index(params.output, index, index); });
    }
};

HIPPRIM_END
