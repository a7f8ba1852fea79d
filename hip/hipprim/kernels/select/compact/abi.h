// The parameters of the kernel that selects, partitions and finds runs.
#pragma once

#include "../../../../abi.h"

// Each output may be null.
typedef struct hipprim_compact_params {
    hipprim_key_column marks;  // flags, or keys whose runs' first items are marked
    hipprim_argument bits;     // flags that are bits, if there are any
    uint32_t marks_first;      // whatever `marks` says of the first item
    hipprim_length length;
    hipprim_look_back look_back;  // a tile for each position, the input's end included

    hipprim_moved_items moved;    // the marked ones
    hipprim_indices others_from;  // one index: where in `output` the unmarked items go

    // These have the same room as that output.
    uint32_t has_starts;      // they may be null if there is no room
    uint32_t pads_starts;     // all places after the last mark's then get the length, not just one
    hipprim_indices starts;   // each mark's position; with `has_starts` also the input's end
    hipprim_indices lengths;  // from each mark to the next

    hipprim_indices ids;    // for each item, the marks up to its own, less one
    hipprim_indices count;  // one index: how many marks there are
    hipprim_faults faults;  // for having too little room
} hipprim_compact_params;
