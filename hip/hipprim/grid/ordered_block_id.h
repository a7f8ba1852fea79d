// Hands out tiles in the order in which blocks really start. With ids from blockIdx, a block could
// wait for one that cannot start until it has finished.
#pragma once

#include "hipprim/platform/platform.h"

HIPPRIM_BEGIN

struct OrderedBlockId {
    struct Shared {
        u32 id;
    };

    u32* counter;  // in temp storage; zeroing it is the reset

    HIPPRIM_FN u32 claim(Shared& shared) const {
        if (thread_index() == 0) shared.id = fetch_increment(counter);
        block_barrier();
        return broadcast_word(shared.id, 0);
    }
};

HIPPRIM_END
