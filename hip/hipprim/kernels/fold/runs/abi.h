// The parameters of the kernel that reduces by key.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_reduce_runs_params {
    hipprim_key_column heads;
    hipprim_moved_items keys;  // each run's first goes to the output
    const void* values;
    void* folds;  // has the same room
    hipprim_length length;
    hipprim_look_back look_back;  // a tile for each position, the input's end included
    hipprim_indices count;        // one index: how many runs there are
    hipprim_faults faults;        // for having too little room
} hipprim_reduce_runs_params;
