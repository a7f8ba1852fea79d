// The parameters of the reductions' kernel.
#pragma once

#include "../../../../abi.h"

enum { HIPPRIM_TILES_PER_PIECE = 4 };  // at most, with offsets

// A segment that is longer than a piece is cut into pieces, which the first blocks fold. The other
// blocks share out the shorter segments.
typedef struct hipprim_reduce_params {
    hipprim_segments segments;
    const void* values;
    void* output;  // an item for each segment
    hipprim_length length;
    hipprim_look_back look_back;  // a tile for each piece
    uint32_t piece_len;
    uint32_t piece_blocks;
    uint32_t row_shift;     // the threads that share a row, as a power of two
    uint64_t share;         // with offsets: of items and segments together, for each other block
    hipprim_faults faults;  // of the offsets
} hipprim_reduce_params;

// The functor of argmin and argmax.
typedef struct hipprim_arg_order {
    hipprim_number_order order;
    uint32_t nan_wins;
    uint32_t index_bytes;
} hipprim_arg_order;
