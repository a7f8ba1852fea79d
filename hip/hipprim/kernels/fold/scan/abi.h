// The parameters of the scans' kernel.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_scan_params {
    hipprim_key_column keys;
    hipprim_segments segments;  // one row, if there are keys
    // With offsets: how many lie before each tile, and one more. It is null if no launch came
    // before. Then the first blocks of this one check the offsets, with a thread for each segment.
    const uint64_t* before_tile;
    hipprim_faults faults;
    hipprim_verdicts verdicts;  // on the offsets, if the scan is in place
    const void* values;
    void* output;
    hipprim_length length;
    hipprim_look_back look_back;
    uint32_t checking_blocks;
    uint32_t blocks_before;  // in earlier launches
    uint32_t row_shift;  // for short rows: the places that each has in a tile, as a power of two
    uint32_t exclusive;
} hipprim_scan_params;
