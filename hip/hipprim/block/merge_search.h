// Finds where a thread's share of a merge of two runs in shared memory begins.
#pragma once

#include "hipprim/block/shared_tile.h"

HIPPRIM_BEGIN

struct Run {
    unsigned first;
    unsigned count;
};

// A thread makes the merged items of `a` and `b` from `diagonal` on.
struct MergeShare {
    Run a, b;
    unsigned diagonal;
    // The same in all threads: no search has to pass more whole rows than this.
    unsigned most_rows;
};

// The byte of the tile at which `a` stands after `diagonal` merged items. The long steps of this
// binary search are whole rows, which keeps the lanes of a wave in different banks.
template <class Tile, class Less>
HIPPRIM_FN unsigned find_split(const Tile& tile, Run a, Run b, unsigned diagonal,
                               unsigned most_rows, const Less& less) {
    constexpr unsigned size = sizeof(typename Tile::Key);
    const unsigned mirror = (a.first + b.first + diagonal) * size;
    const unsigned limit = (a.first + lesser(diagonal, a.count)) * size;
    unsigned at = (a.first + diagonal - lesser(diagonal, b.count)) * size;
    if (at == limit) return at;
    const auto try_step = [&](unsigned bytes) {
        const unsigned next = lesser(at + bytes, limit);
        if (!less(tile.key_at_byte(mirror - next), tile.key_at_byte(next - size))) at = next;
    };
    // RDNA's multiply-add reads a spare register, and would wait for a prefetch that is loading it.
    constexpr unsigned row = Tile::items * size;
    HIPPRIM_NO_UNROLL
    for (unsigned bytes = most_rows ? row << highest_bit(most_rows) : 0; bytes >= row; bytes /= 2)
        try_step(bytes);
    HIPPRIM_UNROLL
    for (unsigned items = power_of_two_below<Tile::items + 1>; items; items /= 2)
        try_step(items * size);
    return at;
}

HIPPRIM_END
