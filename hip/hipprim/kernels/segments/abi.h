// The parameters of the kernel that goes before any other which takes offsets.
#pragma once

#include "../../../abi.h"

typedef struct hipprim_count_boundaries_params {
    hipprim_segments segments;
    hipprim_length length;
    uint64_t tiles;
    uint64_t tile_len;
} hipprim_count_boundaries_params;
