// Sorts a tile: each thread sorts its row, then neighbouring runs merge until one is left.
#pragma once

#include "hipprim/block/merge_row.h"
#include "hipprim/thread/network.h"

HIPPRIM_BEGIN

// The tile's items start at slot `lead`. Built-in keys are XORed with `flip`.
template <class Tile, class Less>
HIPPRIM_FN void sort_row(const Tile& tile, unsigned lead, unsigned count, const u64 (&flip)[2],
                         const Less& less, typename Tile::Row& row) {
    const unsigned first = lead + thread_index() * Tile::items;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Tile::items; ++i)
        row.keys[i] = load_aligned<typename Tile::Key>(&tile.keys[first + i]);
    if (first >= lead + count) return;
    flip_keys<Less>(row.keys, flip);
    const unsigned real = lead + count - first;
    if (real < Tile::items) pad_with_largest(row.keys, real, less);
    if constexpr (is_built_in<Less> && !Tile::has_values) {
        sort_keys(row.keys, less);
    } else {
        Array<u32, Tile::items> origins;
        sort_stably(row.keys, origins, less);
        if constexpr (!is_built_in<Less>) {
            if (real < Tile::items && padding_has_moved(origins, real))
                return join_row(tile, {{first, real}, {first, 0}, 0, 0}, row);
        }
        if constexpr (Tile::has_values) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Tile::items; ++i)
                row.values[i] = tile.values[first + origins[i]];
        }
    }
}

// Leaves the first `count` items sorted in the threads' rows, and `tile` free to be written.
template <class Tile, class Less>
HIPPRIM_FN typename Tile::Row block_sort(Tile& tile, unsigned lead, unsigned count,
                                         const u64 (&flip)[2], const Less& less) {
    typename Tile::Row row{};
    sort_row(tile, lead, count, flip, less, row);
    // Rows that lay further on are about to be written over their neighbours'.
    if (lead) block_barrier();
    HIPPRIM_NO_UNROLL
    for (unsigned width = 1; width * Tile::items < count; width *= 2) {
        const unsigned run_len = width * Tile::items;
        const unsigned a_first = lesser((thread_index() & ~(2 * width - 1)) * Tile::items, count);
        const unsigned b_first = lesser(a_first + run_len, count);
        const MergeShare share{{a_first, b_first - a_first},
                               {b_first, lesser(run_len, count - b_first)},
                               thread_index() * Tile::items - a_first,
                               width - 1};
        tile.put(row);
        // Even a merge within one wave reads past its runs, into the next wave's rows.
        block_barrier();
        merge_level(tile, share, less, row);
    }
    return row;
}

HIPPRIM_END
