// The parameters of gather and scatter.
#pragma once

#include "../../../abi.h"

typedef struct hipprim_permute_params {
    const void* source;
    void* output;
    hipprim_indices indices;  // null stands for 0, 1, 2, ...
    hipprim_length length;    // of the indices
    uint64_t limit;           // the length of the array that they index
    uint64_t words_per_item;
    uint32_t word_bytes;
    uint32_t scatter;
} hipprim_permute_params;
