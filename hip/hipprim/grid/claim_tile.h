// Hands out tiles in the order in which blocks really start. With ids from blockIdx, a block could
// wait for one that cannot start until it has finished.
#pragma once

#include "hipprim/platform/platform.h"

HIPPRIM_BEGIN

// Called by the whole block, once.
HIPPRIM_FN u32 claim_tile(const hipprim_look_back& look_back, u32& shared) {
    if (look_back.tiles == 1) return 0;
    if (thread_index() == 0) shared = fetch_increment(look_back.next_tile);
    block_barrier();
    return broadcast_word(shared, 0);
}

HIPPRIM_END
