// The parameters of the kernels that reduce by index.
#pragma once

#include "../../../../abi.h"

enum {
    HIPPRIM_BINNING_WAVES = 4,  // in a block that keeps bins for each wave
};

// Each row's bin.
typedef struct hipprim_bin_indices {
    hipprim_indices indices;  // here of 1, 2, 4 or 8 bytes
    hipprim_length length;
    uint32_t bins;
    hipprim_faults faults;  // null if a row whose index is out of range is skipped
} hipprim_bin_indices;

typedef struct hipprim_by_index_params {
    hipprim_bin_indices rows;
    const void* values;  // for a histogram, null stands for ones
    void* output;
    void* folds;         // for each bin, that of each of the first kernel's blocks
    uint8_t* has_folds;  // whether each of those has any rows
    uint32_t blocks;
    uint32_t output_bytes;  // of a histogram's counts
} hipprim_by_index_params;

// For a sort of the rows by their bins.
typedef struct hipprim_bin_keys_params {
    hipprim_bin_indices rows;
    uint32_t* keys;     // for a row that is skipped, the number of bins
    uint64_t* offsets;  // where each bin starts among the sorted keys, and then where the last ends
} hipprim_bin_keys_params;
