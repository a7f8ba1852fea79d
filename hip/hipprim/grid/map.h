// The common shape of the kernels that treat each item, or word, on its own.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

struct MapKernel {
    using Shared = Nothing;
    static constexpr unsigned max_threads = HIPPRIM_MAP_THREADS, data_registers = 0;
    static constexpr unsigned turns = HIPPRIM_MAP_ITEMS, tile = max_threads * turns;

    HIPPRIM_FN static unsigned offset_in_tile(unsigned turn) {
        return turn * max_threads + thread_index();
    }

    template <class Visit>
    HIPPRIM_FN static void for_each_index(GridPosition grid, u64 len, Visit visit) {
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) {
            const u64 index = grid.block * tile + offset_in_tile(turn);
            if (index < len) visit(index);
        }
    }
};

HIPPRIM_END
