// What each input gives to a tile of the output.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/merge/abi.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

struct MergeLengths {
    u64 a, b, output;

    HIPPRIM_FN explicit MergeLengths(const hipprim_merge_two_params& params)
        : a(length_of(params.a_length)),
          b(length_of(params.b_length)),
          output(lesser(length_of(params.length), a + b)) {}
};

// Inputs that are not sorted can give splits that run backwards, which would lose some items and
// repeat others. So the tiles are halved again and again, as a tree. Where a stretch's middle split
// does not lie between its ends, the whole stretch takes its items of `a` and then those of `b`.
// Each tile checks only the stretches above it, and all agree on the widest that fails.
class TwoPieces {
public:
    u64 first, a_first, b_first;
    unsigned count, a_count;

    // Called by a whole wave, whose lanes take a level of the tree each.
    HIPPRIM_FN TwoPieces(const hipprim_merge_two_params& params, u64 tile, u64 len)
        : first(tile * params.tile_len),
          count(unsigned(lesser<u64>(len - first, params.tile_len))) {
        const auto split = [&](u64 before_tile) {
            const u64 diagonal = lesser(before_tile * params.tile_len, len);
            const u64 from_a = diagonal == len ? *params.last_split : params.splits[before_tile];
            return Split{from_a, diagonal - from_a};
        };
        const u64 half = u64(1) << lane_index() % 32, lowest = tile & ~(2 * half - 1);
        const Split low = split(lowest), middle = split(lowest + half),
                    high = split(lowest + 2 * half);
        const LaneMask failing = ballot(!(low.leads_to(middle) & middle.leads_to(high)));

        // With no failure, the lowest level has this tile's own two splits.
        const unsigned level = failing ? highest_bit(failing) : 0;
        const Split begin = broadcast(choose(!failing && tile % 2, middle, low), level);
        const u64 a_end = broadcast(!failing && tile % 2 == 0 ? middle.a : high.a, level);
        a_first = lesser(first - begin.b, a_end);
        b_first = first - a_first;
        a_count = unsigned(lesser<u64>(a_end - a_first, count));
    }

    // The item in `slot`, where `a`'s piece comes before `b`'s.
    template <class T>
    HIPPRIM_FN const T* source(const hipprim_merged_array& array, unsigned slot,
                               unsigned width = 1) const {
        const u64 index = slot < a_count ? a_first + slot : b_first + (slot - a_count);
        return static_cast<const T*>(slot < a_count ? array.a : array.b) + index * width;
    }

private:
    // The items of each input that go before a place in the output.
    struct Split {
        u64 a, b;

        HIPPRIM_FN bool leads_to(const Split& later) const {
            return (a <= later.a) & (b <= later.b);
        }
    };
};

HIPPRIM_END
