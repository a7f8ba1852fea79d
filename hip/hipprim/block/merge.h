// Merges the pieces of several runs in a tile, in pairs, level by level.
#pragma once

#include "hipprim/block/merge_row.h"
#include "hipprim/block/pieces.h"

HIPPRIM_BEGIN

// Leaves the merge of the first `runs` pieces in the threads' rows, and `tile` free to be written.
// No row straddles two pairs, so the pieces must leave a thread spare for each pair.
template <class Tile, class Less>
HIPPRIM_FN typename Tile::Row block_merge(Tile& tile, const Pieces<Tile>& pieces, unsigned runs,
                                          const Less& less) {
    // The merge that begins with `piece` starts at the same thread on every level.
    const auto first_thread = [&](unsigned piece) {
        return pieces.counts_before[piece] / Tile::items + piece / 2;
    };
    unsigned own_pair = 0;
    HIPPRIM_UNROLL
    for (unsigned piece = 2; piece < Tile::max_pieces; piece += 2) {
        if (piece < runs && first_thread(piece) <= thread_index()) own_pair = piece;
    }
    const unsigned most_rows = uniform(pieces.most_rows);

    typename Tile::Row row;
    HIPPRIM_NO_UNROLL
    for (unsigned width = 1;; width *= 2) {
        const auto run_from = [&](unsigned piece) {
            return Run{width == 1 ? pieces.firsts[piece] : first_thread(piece) * Tile::items,
                       pieces.counts_before[piece + width] - pieces.counts_before[piece]};
        };
        const unsigned a = own_pair & ~(2 * width - 1);
        const MergeShare share{run_from(a), run_from(a + width),
                               (thread_index() - first_thread(a)) * Tile::items,
                               lesser(width * most_rows, Tile::threads / 2 - 1)};
        merge_level(tile, share, less, row);
        if (2 * width >= runs) return row;
        tile.put(row);
        block_barrier();
    }
}

HIPPRIM_END
