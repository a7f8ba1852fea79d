// The parameters of the kernel that selects, partitions and finds runs.
#pragma once

#include "../../../../abi.h"

// Each output may be null.
typedef struct hipprim_compact_params {
    hipprim_key_column marks;  // flags, or keys whose runs' first items count as marked
    uint32_t marks_first;      // whatever `marks` says of the first item
    hipprim_length length;
    hipprim_look_back look_back;  // a tile for each position, the input's end included

    const void* items;
    void* output;  // the marked items
    uint32_t word_bytes;
    uint32_t words_per_item;
    hipprim_indices others_from;  // one index: where in `output` the unmarked items go

    uint32_t has_starts;        // they may be null if there is no room
    hipprim_indices starts;     // each mark's position, and in all later places the length
    hipprim_indices lengths;    // from each mark to the next
    hipprim_indices ids;        // for each item, the marks up to its own, less one
    hipprim_indices count;      // one index: how many marks there are
    hipprim_run_marks* ranked;  // for all positions of all tiles
    uint64_t room;              // the items that fit in `output`, `starts` and `lengths`
    hipprim_faults faults;      // for having too little of that
} hipprim_compact_params;
