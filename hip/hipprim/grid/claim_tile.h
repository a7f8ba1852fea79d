// Hands out tiles in the order in which blocks really start. With ids from blockIdx, a block could
// wait for one that cannot start until it has finished.
#pragma once

#include "hipprim/platform/platform.h"

HIPPRIM_BEGIN

// Called once by each whole block for whose own number `exists` holds, which it must for the first
// so many. The last to come puts the counter back to 0, so that the next kernel needs no clearing.
template <class Exists>
HIPPRIM_FN u32 claim_tile(const hipprim_look_back& look_back, u32 block, u32& shared,
                          Exists exists) {
    if (!look_back.next_tile) return block;
    if (thread_index() == 0) {
        const u32 tile = shared = fetch_increment(look_back.next_tile);
        if (!exists(tile + 1)) fetch_add(look_back.next_tile, 0 - (tile + 1));
    }
    block_barrier();
    return broadcast_word(shared, 0);
}

HIPPRIM_END
