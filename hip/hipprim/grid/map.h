// The shapes of the kernels that need no shared memory. Such a kernel has no functor unless it
// names one.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

// For a kernel that treats each item, or word, on its own. A thread takes one in each of its turns.
template <unsigned Threads, unsigned Turns>
struct Elementwise {
    using Functor = Nothing;
    using Shared = Nothing;
    static constexpr unsigned max_threads = Threads, data_registers = 0;
    static constexpr unsigned turns = Turns, tile = Threads * Turns;

    HIPPRIM_FN static unsigned offset_in_tile(unsigned turn) {
        return turn * Threads + thread_index();
    }

    template <class Visit>
    HIPPRIM_FN static void for_each_index(GridPosition grid, u64 len, Visit visit) {
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < Turns; ++turn) {
            const u64 index = grid.block * tile + offset_in_tile(turn);
            if (index < len) visit(index);
        }
    }

    // Takes the turns one after another, for work that is too long to unroll.
    template <class Visit>
    HIPPRIM_FN static void for_each_in_turn(GridPosition grid, u64 len, Visit visit) {
        HIPPRIM_NO_UNROLL
        for (unsigned turn = 0; turn < Turns; ++turn) {
            const u64 index = grid.block * tile + offset_in_tile(turn);
            if (index >= len) return;
            visit(index);
        }
    }
};

// For a kernel with no tile of its own, such as one that has a thread for each tile of another.
struct Untiled {
    using Functor = Nothing;
    using Shared = Nothing;
    static constexpr unsigned max_threads = HIPPRIM_UNTILED_THREADS, data_registers = 0;
};

HIPPRIM_END
