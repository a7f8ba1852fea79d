// Writes 0, 1, 2 and so on.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/sequence/abi.h"

HIPPRIM_BEGIN

struct Sequence : MapKernel {
    using Params = hipprim_sequence_params;
    using Functor = Nothing;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        for_each_index(grid, length_of(params.length),
                       [&](u64 index) { store_index(params.output, index, index); });
    }
};

HIPPRIM_END
