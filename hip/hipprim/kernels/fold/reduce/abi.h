// The parameters of the reductions' kernel.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_reduce_params {
    hipprim_segments segments;
    const void* values;
    void* output;  // an item for each segment
    hipprim_length length;
    hipprim_look_back look_back;  // a tile for each position, the input's end included
    // If not null, these take the segments' place. Runs have no `init`, and `room` outputs at most.
    const hipprim_run_marks* runs;
    uint64_t room;
} hipprim_reduce_params;
