// One thread's share of a stable merge of two runs in shared memory.
#pragma once

#include "hipprim/block/merge_search.h"

HIPPRIM_BEGIN

// Fills `row` with the merged items of its share, and with garbage once both runs have ended.
// Each step makes one load for all lanes, where a load for each run would cost more bank conflicts.
// `note(i, is_from_b)` is told of each item.
template <class Tile, class Less, class Note>
HIPPRIM_FN Taken merge_row(const Tile& tile, const MergeShare& share, const Less& less,
                           typename Tile::Row& row, Note note) {
    using Key = typename Tile::Key;
    constexpr unsigned size = sizeof(Key);
    const Run a = share.a, b = share.b;
    const unsigned diagonal = lesser(share.diagonal, a.count + b.count);
    const unsigned a_end = (a.first + a.count) * size, b_end = (b.first + b.count) * size;
    unsigned a_at = find_split(tile, a, b, diagonal, share.most_rows, less);
    unsigned b_at = (a.first + b.first + diagonal) * size - a_at;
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
        note(i, take_b);
        const unsigned taken_at = take_b ? b_at : a_at;
        row.keys[i] = choose(take_b, b_key, a_key);
        if constexpr (Tile::has_values) row.values[i] = tile.value_at_key_byte(taken_at);
        a_at = take_b ? a_at : taken_at + size;
        b_at = take_b ? taken_at + size : b_at;
        if (i + 1 == Tile::items) break;
        const Key next = tile.key_at_byte(taken_at + size);
        a_key = choose(take_b, a_key, next);
        b_key = choose(take_b, next, b_key);
    }
    return {b_begin, b_at};
}

// Fills `row` as if all of `a` went before all of `b`.
template <class Tile>
HIPPRIM_FN void join_row(const Tile& tile, const MergeShare& share, typename Tile::Row& row) {
    const Run a = share.a, b = share.b;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Tile::items; ++i) {
        const unsigned at = share.diagonal + i;
        // Given a plain `at - a.count`, clang 21 takes it never to wrap, and drops the other case.
        const unsigned slot =
            at < a.count ? a.first + at : b.first + clamped_rest(at, a.count, b.count);
        row.keys[i] = load_aligned<typename Tile::Key>(&tile.keys[slot]);
        if constexpr (Tile::has_values) row.values[i] = tile.values[slot];
    }
}

// One level of merges by the whole block, after which `tile` is free to be written. If a user's
// comparator would lose items, the runs are joined unmerged.
template <class Tile, class Less>
HIPPRIM_FN void merge_level(Tile& tile, const MergeShare& share, const Less& less,
                            typename Tile::Row& row) {
    const auto no_note = [](unsigned, bool) {};
    if constexpr (is_built_in<Less>) {
        merge_row(tile, share, less, row, no_note);
    } else {
        tile.seams.record(merge_row(tile, share, less, row, no_note));
        block_barrier();
        if (tile.seams.all_meet()) return;
        join_row(tile, share, row);
    }
    block_barrier();
}

HIPPRIM_END
