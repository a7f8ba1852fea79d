// The parameters of the reductions' kernel.
#pragma once

#include "../../../abi.h"

typedef struct hipprim_reduce_params {
    hipprim_segments segments;
    const void* values;
    void* output;  // an item for each segment
    hipprim_length length;
    hipprim_look_back look_back;  // a tile for each position, the input's end included
    uint32_t has_init;            // if not, no segment is empty
} hipprim_reduce_params;
