// The parameters of the kernel that goes before any other which takes offsets.
#pragma once

#include "../../../../abi.h"

enum { HIPPRIM_INIT_WORDS = 128 };

// A reduction's output for each empty segment, which lies in no tile.
typedef struct hipprim_empty_folds {
    void* output;         // may be null
    uint32_t word_bytes;  // at most 4
    uint32_t words_per_item;
    uint32_t init[HIPPRIM_INIT_WORDS];
} hipprim_empty_folds;

typedef struct hipprim_count_boundaries_params {
    hipprim_segments segments;
    hipprim_length length;
    uint64_t tiles;
    uint64_t tile_len;
    hipprim_offsets_check check;
    hipprim_empty_folds empty_folds;
} hipprim_count_boundaries_params;
