// Turns a tile's keys into one bit per item. That is all that a kernel needs of them, so the key
// type is a run-time switch and costs no instances.
#pragma once

#include "hipprim/block/register_transfer.h"
#include "hipprim/thread/orders.h"

HIPPRIM_BEGIN

// In the wave's last lane, `last_key` is the key before these rows, and then their last.
template <class Shape, unsigned Rows, class Key, class Differ>
HIPPRIM_FN typename Shape::Heads compare_neighbours(const Array<Array<Key, Shape::run>, Rows>& keys,
                                                    Key& last_key, Differ differ) {
    typename Shape::Heads heads = 0;
    HIPPRIM_UNROLL
    for (unsigned row = 0; row < Rows; ++row) {
        Key previous = from_lane_before(keys[row][Shape::run - 1], last_key);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Shape::run; ++i) {
            heads |= typename Shape::Heads(differ(previous, keys[row][i]))
                     << (row * Shape::run + i);
            previous = keys[row][i];
        }
        last_key = previous;
        // Each comparison takes scalar registers until it is added, so all at once would spill.
        heads = recomputed(heads);
    }
    return heads;
}

template <class Shape, class Key, unsigned Bytes>
HIPPRIM_FN typename Shape::Heads heads_of_keys(const hipprim_key_column& column, TileRange range) {
    constexpr unsigned rows = rows_within<Shape::rows, Shape::run * sizeof(Key), Bytes>;
    constexpr bool may_be_float = sizeof(Key) >= 2 && sizeof(Key) <= 8;
    const Key* const tile = static_cast<const Key*>(column.keys) + range.first;
    const unsigned wave_start = lesser(Shape::wave_start(), range.count);
    Key last_key = 0;
    if (lane_index() == wave_size - 1 && range.first + wave_start > 0)
        last_key = *(tile + wave_start - 1);

    typename Shape::Heads heads = 0;
    HIPPRIM_NO_UNROLL
    for (unsigned row = 0; row < Shape::rows; row += rows) {
        const auto keys =
            load_runs<Shape, rows, Shape::load != Transfer::direct>(tile, range.count, row);
        const auto add_heads = [&](auto differ) {
            heads |= compare_neighbours<Shape>(keys, last_key, differ) << (row * Shape::run);
        };
        if (sizeof(Key) == 1 && column.are_heads) {
            add_heads([](Key, Key mark) { return mark != 0; });
        } else if (may_be_float && column.infinity) {
            add_heads([&](Key a, Key b) {
                return !BuiltInEquality<Key>{column.infinity}.as_floats(a, b);
            });
        } else {
            add_heads([](Key a, Key b) { return a != b; });
        }
    }
    return heads;
}

// `Bytes` bounds the keys that a thread holds at once. The bits for the input's first item and for
// positions past its end mean nothing, unless the keys are marks.
template <class Shape, unsigned Bytes>
HIPPRIM_FN typename Shape::Heads load_segment_heads(const hipprim_key_column& column,
                                                    TileRange range) {
    using Heads = typename Shape::Heads;
    Heads heads = 0;
    switch (column.bytes) {
        case 1: heads = heads_of_keys<Shape, u8, Bytes / 4>(column, range); break;
        case 2: heads = heads_of_keys<Shape, u16, Bytes / 2>(column, range); break;
        case 4: heads = heads_of_keys<Shape, u32, Bytes>(column, range); break;
        case 8: heads = heads_of_keys<Shape, u64, Bytes>(column, range); break;
        case 16: heads = heads_of_keys<Shape, u128, Bytes>(column, range); break;
    }
    return heads;
}

// This thread's bits for the tile's positions from `position` on.
template <class Shape>
HIPPRIM_FN typename Shape::Heads bits_from(unsigned position) {
    using Heads = typename Shape::Heads;
    if (position >= Shape::tile) return 0;
    // A thread's positions rise with its bits, so the earlier ones are the low ones.
    unsigned earlier = 0;
    HIPPRIM_NO_UNROLL
    for (unsigned row = 0; row < Shape::rows; ++row)
        earlier += clamped_rest(position, Shape::run_start(row), Shape::run);
    constexpr Heads all = ~Heads(0) >> (8 * sizeof(Heads) - Shape::items);
    return earlier < Shape::items ? all >> earlier << earlier : 0;
}

// Makes a head of the first item, and of each position past the end, so that no operator is ever
// applied to one.
template <class Shape>
HIPPRIM_FN typename Shape::Heads with_ends(typename Shape::Heads heads, TileRange range) {
    return heads | (range.first == 0 && thread_index() == 0) | bits_from<Shape>(range.count);
}

HIPPRIM_END
