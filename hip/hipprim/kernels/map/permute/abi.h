// The parameters of gather and scatter.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_permute_params {
    const void* source;
    void* output;
    hipprim_indices indices;  // null stands for 0, 1, 2, ...
    hipprim_length length;    // of the indices
    uint64_t limit;           // the length of the array that they index
    // If not null: for each place in a scatter's output, the one item that may be written there.
    hipprim_indices winners;
    uint32_t words_per_item;
    uint32_t word_bytes;
    uint32_t scatter;

    // An index that is out of range moves nothing. It may be reported, or gather a stand-in.
    uint32_t has_stand_in;
    uint64_t stand_in[2];
    hipprim_faults faults;
} hipprim_permute_params;
