// The parameters of the kernel that checks offsets, and finds each tile's.
#pragma once

#include "../../../../abi.h"

enum { HIPPRIM_BOUNDARY_TILES = 4 };  // for which one block searches

typedef struct hipprim_count_boundaries_params {
    hipprim_segments segments;
    hipprim_length length;
    uint64_t* before_tile;  // for each tile and one more, how many offsets lie before it
    uint64_t tiles;
    uint64_t tile_len;
    hipprim_offsets_check check;
} hipprim_count_boundaries_params;
