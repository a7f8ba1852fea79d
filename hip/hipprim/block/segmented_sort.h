// Sorts each segment of a tile. As in a plain tile sort, rows are sorted and then merge in pairs,
// but of each pair only the one segment that crosses its middle has anything to do.
#pragma once

#include "hipprim/block/merge_row.h"
#include "hipprim/thread/network.h"

HIPPRIM_BEGIN

// The segment in which a row begins.
struct Extent {
    u16 begin, end;
};

// Bit `i` of `heads` is set if item `i` of the row starts a segment, or lies past the tile's end.
template <class Tile, class Less>
HIPPRIM_FN void sort_segments_in_row(const Tile& tile, unsigned lead, u64 heads,
                                     const u64 (&flip)[2], const Less& less,
                                     typename Tile::Row& row) {
    const unsigned first = lead + thread_index() * Tile::items;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Tile::items; ++i)
        row.keys[i] = load_aligned<typename Tile::Key>(&tile.keys[first + i]);
    flip_keys<Less>(row.keys, flip);
    const auto share_segment = [heads](unsigned i, unsigned j) {
        return !(heads & ((u64(2) << j) - (u64(2) << i)));
    };
    if constexpr (std::is_same_v<Less, IntegerOrder> && !Tile::has_values) {
        if (!ballot(heads > 1)) return sort_unstably(row.keys, less);
        merge_exchange<Tile::items>([&](unsigned i, unsigned j) {
            const bool falls = less(row.keys[j], row.keys[i]);
            swap_if(falls && share_segment(i, j), row.keys[i], row.keys[j]);
        });
    } else {
        Array<u32, Tile::items> origins;
        sort_stably(row.keys, origins, less, share_segment);
        if constexpr (Tile::has_values) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Tile::items; ++i)
                row.values[i] = tile.values[first + origins[i]];
        }
    }
}

// Merges in place, between runs of `width` rows. If a user's comparator would lose items, they stay
// as they are. With built-in orders, a width of 0 comes first: each thread merges a segment that
// crosses into its row and is no longer than one, so that short segments need no other level.
template <class Tile, class Less>
HIPPRIM_FN void merge_crossing_segments(Tile& tile, const Extent* extents, unsigned count,
                                        unsigned width, const Less& less) {
    const unsigned rows = greater(width, 1u);
    const unsigned a_thread = thread_index() & ~(width + rows - 1);
    const unsigned middle = (a_thread + width) * Tile::items, run_len = rows * Tile::items;
    unsigned begin = middle, end = middle;
    if (middle < count) {
        const Extent crossing = extents[a_thread + width];
        const bool is_short =
            is_built_in<Less> && unsigned(crossing.end - crossing.begin) <= Tile::items;
        if (crossing.begin < middle && is_short == (width == 0)) {
            begin = greater<unsigned>(crossing.begin + run_len, middle) - run_len;
            end = lesser<unsigned>(crossing.end, middle + run_len);
        }
    }
    const MergeShare share{{begin, middle - begin},
                           {middle, end - middle},
                           (thread_index() - a_thread) * Tile::items,
                           rows - 1};
    unsigned own = clamped_rest(end - begin, share.diagonal, Tile::items);

    typename Tile::Row row HIPPRIM_LEFT_UNSET;
    [[maybe_unused]] Taken taken{Taken::anywhere, 0};
    if (own) taken = merge_row(tile, share, less, row, [](unsigned, bool) {});
    if constexpr (!is_built_in<Less>) tile.seams.record(taken);
    block_barrier();
    if constexpr (!is_built_in<Less>) own = tile.seams.all_meet() ? own : 0;
    if (own) tile.put_some(row, begin + share.diagonal, own);
    block_barrier();
}

// The tile's items start at slot `lead`, and built-in keys are XORed with `flip`. Leaves them
// sorted in the threads' rows, and `tile` free to be written.
template <class Tile, class Less>
HIPPRIM_FN void block_sort_segments(Tile& tile, const Extent* extents, unsigned lead,
                                    unsigned count, u64 heads, const u64 (&flip)[2],
                                    const Less& less, typename Tile::Row& row) {
    const bool wave_has_items = wave_index() * wave_size * Tile::items < count;
    if (wave_has_items) sort_segments_in_row(tile, lead, heads, flip, less, row);
    // Rows that lay further on are about to be written over their neighbours'.
    if (lead) block_barrier();
    if (wave_has_items) tile.put(row);
    block_barrier();
    HIPPRIM_NO_UNROLL
    for (unsigned width = !is_built_in<Less>; width * Tile::items < count;
         width = greater(2 * width, 1u))
        merge_crossing_segments(tile, extents, count, width, less);
    join_row(tile, {{0, Tile::threads * Tile::items}, {0, 0}, thread_index() * Tile::items, 0},
             row);
    block_barrier();
}

HIPPRIM_END
