// The parameters of the scans' kernel.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_scan_params {
    hipprim_key_column keys;
    hipprim_segments segments;  // one row, if there are keys
    hipprim_verdicts verdicts;  // on the offsets, if the scan is in place
    const void* values;
    void* output;
    hipprim_length length;
    hipprim_look_back look_back;
    uint32_t blocks_before;  // in earlier launches
    uint32_t exclusive;
} hipprim_scan_params;
