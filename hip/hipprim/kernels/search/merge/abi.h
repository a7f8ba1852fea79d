// The parameters of the kernels that merge two arrays.
#pragma once

#include "../../../../abi.h"

// Items that move as words of any width.
typedef struct hipprim_merged_array {
    const void* a;
    const void* b;
    void* output;
    uint32_t word_bytes;
    uint32_t words_per_item;  // 0 if there is no such array
} hipprim_merged_array;

// The items of each input that go before a tile.
typedef struct hipprim_merge_split {
    uint64_t a;
    uint64_t b;
} hipprim_merge_split;

typedef struct hipprim_merge_two_params {
    hipprim_merged_array keys;
    hipprim_merged_array values;
    hipprim_length a_length;
    hipprim_length b_length;
    hipprim_length length;        // of the output
    uint64_t flip[2];             // makes a built-in order ascending
    hipprim_merge_split* splits;  // for each tile and one more
    uint32_t tiles;               // of the full length
    uint32_t tile_len;
} hipprim_merge_two_params;
