// How many ways a part is split. Fewer digits make a faster pass, so the levels that the part needs
// share the work equally.
#pragma once

#include "hipprim/kernels/sort/counting/abi.h"
#include "hipprim/thread/bits.h"

HIPPRIM_BEGIN

struct FanOut {
    // The second is for keys that are known to lie flat.
    unsigned digits, fewer_digits;
    bool is_last;
    // The longest bucket that causes no more work than a bucket of the mean length.
    u64 room;

    HIPPRIM_FN FanOut(const hipprim_count_params& params, u64 len) {
        const u32 tile = params.last_tiles.tile_len;
        unsigned levels = 1;
        room = tile;
        for (u64 reach = params.one_level_reach; reach < len && levels < params.levels_left;
             reach *= HIPPRIM_DIGITS) {
            ++levels;
            room = reach / 2;
        }
        is_last = levels == 1;
        // The next level would leave shorter buckets to be merged.
        const unsigned most = is_last ? ~0u : root(len, 3 * params.split_above, 1);
        // Two buckets, or one, fill most of a tile. They still fit if they are a sixth longer.
        digits = lesser(most, root(len, tile * 27 / 64, levels));
        fewer_digits = lesser(most, root(len, tile * 27 / 32, levels));
    }

    // The fewest digits, from 2 to all, that split `len` into such buckets in so many levels.
    HIPPRIM_FN static unsigned root(u64 len, u64 bucket_len, unsigned levels) {
        unsigned digits = HIPPRIM_DIGITS;
        for (unsigned step = HIPPRIM_DIGITS / 2; step; step /= 2) {
            u64 reach = bucket_len;
            for (unsigned level = 0; level < levels; ++level) reach *= digits - step;
            if (reach >= len) digits -= step;
        }
        return greater(digits, 2u);
    }
};

HIPPRIM_END
