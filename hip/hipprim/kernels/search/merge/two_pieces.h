// What each input gives to a tile of the output.
#pragma once

#include "hipprim/kernels/search/merge/abi.h"
#include "hipprim/thread/words.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

// Inputs that are not sorted can give splits that run backwards, which would lose some items and
// repeat others. So the tiles are halved again and again, as a tree. Where a stretch's middle split
// does not lie between its ends, the whole stretch takes its items of `a` and then those of `b`.
// Each tile checks only the stretches above it, and all agree on the widest that fails.
struct TwoPieces {
    u64 first, a_first, b_first;
    unsigned count, a_count;

    // Called by a whole wave, whose lanes take a level of the tree each.
    HIPPRIM_FN TwoPieces(const hipprim_merge_two_params& params, u32 tile)
        : first(u64(tile) * params.tile_len) {
        // The split after the tile `last`, which may lie past the end.
        const auto after = [&](u32 last) {
            return load_aligned<hipprim_merge_split>(params.splits +
                                                     lesser(last, params.tiles - 1) + 1);
        };
        const auto before = [&](u32 next) {
            return load_aligned<hipprim_merge_split>(params.splits + next);
        };
        const auto low_bits = [](unsigned level) { return ~0u >> (31 - level % 32); };

        hipprim_merge_split begin = before(tile), end = after(tile);
        const u32 within = low_bits(lane_index()), lowest = tile & ~within;
        const hipprim_merge_split low = before(lowest), middle = after(lowest | within >> 1),
                                  high = after(tile | within);
        const bool is_in_order =
            (low.a <= middle.a) & (middle.a <= high.a) & (low.b <= middle.b) & (middle.b <= high.b);
        if (const LaneMask failing = ballot(!is_in_order)) {
            const u32 widest = low_bits(highest_bit(failing));
            begin = before(tile & ~widest), end = after(tile | widest);
        }
        count = unsigned(clamped_rest<u64>(end.a + end.b, first, params.tile_len));
        a_first = lesser(first - begin.b, end.a);
        b_first = first - a_first;
        a_count = unsigned(lesser<u64>(end.a - a_first, count));
    }

    // The item in `slot`, where `a`'s piece comes before `b`'s.
    template <class T>
    HIPPRIM_FN const T* source(const hipprim_merged_array& array, unsigned slot,
                               unsigned width = 1) const {
        const T* const piece =
            choose(slot < a_count, static_cast<const T*>(array.a) + a_first * width,
                   static_cast<const T*>(array.b) + b_first * width);
        return piece + u64(slot - (slot < a_count ? 0 : a_count)) * width;
    }
};

HIPPRIM_END
