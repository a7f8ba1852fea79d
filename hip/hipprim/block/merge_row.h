// One thread's share of a stable merge of two runs in shared memory.
#pragma once

#include "hipprim/block/sort_tile.h"

HIPPRIM_BEGIN

struct Run {
    unsigned first;
    unsigned count;
};

// How many of the first `diagonal` merged items come from `a`.
template <class Tile, class Less>
HIPPRIM_FN unsigned merge_path(const Tile& tile, Run a, Run b, unsigned diagonal,
                               const Less& less) {
    constexpr unsigned size = sizeof(typename Tile::Key);
    const unsigned mirror = (a.first + b.first + diagonal - 1) * size;
    unsigned low = a.first + diagonal - lesser(diagonal, b.count),
             high = a.first + lesser(diagonal, a.count);
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        const bool b_first =
            less(tile.key_at_byte(mirror - middle * size), tile.key_at_byte(middle * size));
        high = b_first ? middle : high;
        low = b_first ? low : middle + 1;
    }
    return low - a.first;
}

// Fills `row` with the merged items from `diagonal` on, and with garbage once both runs have ended.
// Each step makes one load for all lanes, where a load for each run would cost more bank conflicts.
template <class Tile, class Less>
HIPPRIM_FN Taken merge_row(const Tile& tile, Run a, Run b, unsigned diagonal, const Less& less,
                           typename Tile::Row& row) {
    using Key = typename Tile::Key;
    constexpr unsigned size = sizeof(Key);
    diagonal = lesser(diagonal, a.count + b.count);
    const unsigned from_a = merge_path(tile, a, b, diagonal, less);
    const unsigned a_end = (a.first + a.count) * size, b_end = (b.first + b.count) * size;
    unsigned a_at = (a.first + from_a) * size, b_at = (b.first + diagonal - from_a) * size;
    const unsigned b_begin = diagonal ? b_at : Taken::anywhere;
    Key a_key = tile.key_at_byte(a_at), b_key = tile.key_at_byte(b_at);
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Tile::items; ++i) {
        bool take_b;
        // A user's comparator never sees what lies beyond a run.
        if constexpr (is_built_in<Less>)
            take_b = (b_at < b_end) & ((a_at >= a_end) | less(b_key, a_key));
        else
            take_b = b_at < b_end && (a_at >= a_end || less(b_key, a_key));
        const unsigned taken_at = take_b ? b_at : a_at;
        row.keys[i] = select(take_b, b_key, a_key);
        if constexpr (Tile::has_values) row.values[i] = tile.value_at_key_byte(taken_at);
        if (take_b)
            b_at += size;
        else
            a_at += size;
        if (i + 1 == Tile::items) break;
        const Key next = tile.key_at_byte(taken_at + size);
        a_key = select(take_b, a_key, next);
        b_key = select(take_b, next, b_key);
    }
    return {b_begin, b_at};
}

// Fills `row` as if all of `a` went before all of `b`.
template <class Tile>
HIPPRIM_FN void join_row(const Tile& tile, Run a, Run b, unsigned diagonal,
                         typename Tile::Row& row) {
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Tile::items; ++i) {
        const unsigned at = diagonal + i;
        const unsigned slot = at < a.count ? a.first + at : b.first + lesser(at - a.count, b.count);
        row.keys[i] = load_aligned<typename Tile::Key>(&tile.keys[slot]);
        if constexpr (Tile::has_values) row.values[i] = tile.values[slot];
    }
}

// One level of merges by the whole block, after which `tile` is free to be written. If a user's
// comparator would lose items, the runs are joined unmerged.
template <class Tile, class Less>
HIPPRIM_FN void merge_level(Tile& tile, Run a, Run b, unsigned diagonal, const Less& less,
                            typename Tile::Row& row) {
    [[maybe_unused]] const Taken taken = merge_row(tile, a, b, diagonal, less, row);
    if constexpr (!is_built_in<Less>) {
        tile.seams.record(taken);
        block_barrier();
        if (tile.seams.all_meet()) return;
        join_row(tile, a, b, diagonal, row);
    }
    block_barrier();
}

HIPPRIM_END
