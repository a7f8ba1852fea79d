// Where the pieces of the input that make up a tile lie, in the input and in the tile.
#pragma once

#include "hipprim/thread/operators.h"
#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

// Lives in shared memory. Each piece is widened to whole granules, so that an array moves in
// 16-byte words wherever the piece starts.
template <class Tile>
class Pieces {
public:
    static constexpr unsigned most = Tile::max_pieces, granule = Tile::granule;

    // Called by one wave, each lane with its piece. Pieces are cut short at `room` items in all,
    // which only a comparator that contradicts itself makes them exceed.
    HIPPRIM_FN void describe(u64 from, unsigned count, unsigned room, unsigned array_lead) {
        const unsigned lane = lane_index();
        const unsigned earlier = wave_scan<most>(count, lane, Sum()) - count;
        count = clamped_rest(room, earlier, count);
        const unsigned lead = unsigned(from + array_lead) % granule;
        const unsigned widened = count ? round_up(lead + count, granule) : 0;
        const unsigned end_slot = wave_scan<most>(widened, lane, Sum());
        const unsigned longest = wave_scan<most>(count, lane, Greater());
        if (lane == 0) slots[0] = counts_before[0] = 0;
        if (lane == most - 1) most_rows = (longest + Tile::items - 1) / Tile::items;
        if (lane < most) {
            sources[lane] = from - lead - (end_slot - widened);
            firsts[lane] = end_slot - widened + lead;
            slots[lane + 1] = end_slot;
            counts_before[lane + 1] = lesser(earlier, room) + count;
        }
    }

    HIPPRIM_FN unsigned piece_at(unsigned slot) const {
        unsigned piece = 0;
        HIPPRIM_UNROLL
        for (unsigned step = most / 2; step; step /= 2)
            piece += slots[piece + step] <= slot ? step : 0;
        return piece;
    }

    HIPPRIM_FN unsigned count(unsigned piece) const {
        return counts_before[piece + 1] - counts_before[piece];
    }

    // Added to a slot, each gives its index in the input. It may have wrapped below zero.
    u64 sources[most];
    // Where each widened piece starts, and where its own first item lies.
    unsigned slots[most + 1], firsts[most];
    unsigned counts_before[most + 1];
    // The rows that the longest piece fills.
    unsigned most_rows;
};

HIPPRIM_END
