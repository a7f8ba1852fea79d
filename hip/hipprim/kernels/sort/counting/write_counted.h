// One-byte keys that have no values are known from their counts alone.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/sort/counting/abi.h"

HIPPRIM_BEGIN

template <class Shape>
struct WriteCounted : Shape {
    using Params = hipprim_count_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        // The first chunk's places are where the digits start.
        const u64* const starts = params.by_chunk;
        const u64 first = grid.block * Shape::tile,
                  end = lesser(first + Shape::tile, length_of(params.length));
        if (first >= end || !params.parts->is_unsorted) return;
        unsigned digit = 0;
        for (unsigned step = HIPPRIM_DIGITS / 2; step; step /= 2)
            digit += starts[digit + step] <= first ? step : 0;
        for (u64 place = first + thread_index(); place < end; ++digit) {
            const u64 run_end = digit + 1 < HIPPRIM_DIGITS ? lesser(starts[digit + 1], end) : end;
            for (; place < run_end; place += Shape::max_threads)
                static_cast<u8*>(params.to.keys)[place] = u8(digit ^ params.flip);
        }
    }
};

HIPPRIM_END
