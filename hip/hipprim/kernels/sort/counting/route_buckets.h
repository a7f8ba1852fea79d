// Decides what becomes of a part's buckets:
//
// - Short ones are packed into tiles for the last step.
// - One that holds only ties is done, and at most has to be copied to the output.
// - Any other goes to the next level. If there is none, or it is too short for one, it is merged.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/kernels/sort/counting/abi.h"
#include "hipprim/kernels/sort/segments/long_tiles.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

// Lives in shared memory, and is used by a whole block with a thread for each digit.
class BucketRouter {
    using Params = hipprim_count_params;
    using Starts = u64[HIPPRIM_DIGITS + 1];

public:
    // For a part that no pass moves. It is merged, unless it is in order already.
    HIPPRIM_FN static void route_unmoved(const Params& params, const hipprim_part& part) {
        if (wave_index() > 0) return;
        if (needs_copy(params, params.from_side))
            list_copies(params, part.first, part.len, params.from_side);
        if (ballot(part.is_unsorted)) list_long_segment(params.merged, part.first, part.len);
    }

    HIPPRIM_FN void route(const Params& params, const hipprim_part& part, const Starts& starts) {
        const unsigned digit = thread_index(), tile_len = params.last_tiles.tile_len;
        const u64 first = starts[digit], len = starts[digit + 1] - first;
        const bool is_done = part.widths[digit] == HIPPRIM_ONE_RANK;
        // Leaving out a few ties would only cut a tile in two.
        const bool is_apart = len > (is_done ? tile_len / 4 : tile_len);
        const bool is_split = is_apart && !is_done && len > params.split_above;
        if (is_split) {
            const u32 entry = fetch_increment(&params.lengths->parts[params.level + 1]);
            params.long_buckets[entry] = {first, len};
        }
        if (!params.last_tiles.list) return;

        const bool moves = needs_copy(params, params.to_side);
        for (LaneMask lanes = ballot(is_apart && !is_split && !is_done); lanes; lanes &= lanes - 1)
            list_long_segment(params.merged, broadcast(first, lowest_bit(lanes)),
                              broadcast(len, lowest_bit(lanes)));
        const bool is_copied = moves && is_apart && !is_split, is_long_copy = len > tile_len;
        for (LaneMask lanes = ballot(is_copied && is_long_copy); lanes; lanes &= lanes - 1)
            list_copies(params, broadcast(first, lowest_bit(lanes)),
                        broadcast(len, lowest_bit(lanes)), params.to_side);

        hipprim_last_tile tile = pack(params, starts, is_apart, !is_done && len > 1);
        if (is_copied && !is_long_copy) tile.count = u32(len);
        const bool has_tile = tile.count > 0 && (tile.needs_sort || moves);
        const auto tiles = listed(has_tile, Sum());
        if (digit == 0) first_entry = fetch_add(&params.lengths->last_tiles, u64(tiles.of_all));
        block_barrier();
        if (has_tile) params.last_tiles.list[first_entry + tiles.through_thread - 1] = tile;
    }

private:
    HIPPRIM_FN static bool needs_copy(const Params& params, u32 side) {
        return params.last_tiles.list &&
               (side == HIPPRIM_OTHER_SIDE ||
                (side == HIPPRIM_INPUT_SIDE && !params.last_tiles.starts_in_place));
    }

    // Called by a whole wave.
    HIPPRIM_FN static void list_copies(const Params& params, u64 first, u64 len, u32 side) {
        const u32 tile_len = params.last_tiles.tile_len;
        const u64 tiles = (len - 1) / tile_len + 1;
        u64 entry = 0;
        if (lane_index() == 0) entry = fetch_add(&params.lengths->last_tiles, tiles);
        entry = broadcast(entry, 0);
        for (u64 tile = lane_index(); tile < tiles; tile += wave_size)
            params.last_tiles.list[entry + tile] = {
                first + tile * tile_len, u32(lesser<u64>(len - tile * tile_len, tile_len)),
                u16(side), false, HIPPRIM_UNTRIED};
    }

    // Fills each tile with as many neighbouring buckets as fit. Returns the tile that starts with
    // this thread's bucket, which is empty if none does.
    HIPPRIM_FN hipprim_last_tile pack(const Params& params, const Starts& starts, bool is_apart,
                                      bool needs_sort) {
        const unsigned digit = thread_index();
        const u32 own = u32(is_apart) << 16 | needs_sort;
        const u32 before = kinds(own, Sum()).through_thread - own;
        kinds_before[digit + 1] = before + own;
        starts_tile[digit] = digit == 0;
        if (digit == 0) next[HIPPRIM_DIGITS] = HIPPRIM_DIGITS;
        block_barrier();
        unsigned end = digit;
        for (unsigned step = HIPPRIM_DIGITS; step; step /= 2) {
            const unsigned further = lesser<unsigned>(end + step, HIPPRIM_DIGITS);
            if (starts[further] - starts[digit] <= params.last_tiles.tile_len &&
                kinds_before[further] >> 16 == before >> 16)
                end = further;
        }

        // The tiles' starts form a chain from digit 0, which is followed in ever longer jumps.
        unsigned jump = end + is_apart;
        for (unsigned round = 0; round < HIPPRIM_DIGIT_BITS; ++round) {
            const bool is_on_chain = starts_tile[digit];
            next[digit] = u16(jump);
            block_barrier();
            if (is_on_chain) starts_tile[jump] = true;
            jump = next[jump];
            block_barrier();
        }
        const bool is_tile = starts_tile[digit] && !is_apart;
        return {starts[digit], is_tile ? u32(starts[end] - starts[digit]) : 0, u16(params.to_side),
                is_tile && kinds_before[end] != before, HIPPRIM_UNTRIED};
    }

    // The earlier buckets that lie apart, above those that need sorting.
    u32 kinds_before[HIPPRIM_DIGITS + 1];
    u16 next[HIPPRIM_DIGITS + 1];
    u8 starts_tile[HIPPRIM_DIGITS + 1];
    BlockFold<u32, HIPPRIM_DIGITS> kinds, listed;
    u64 first_entry;
};

HIPPRIM_END
