// The parameters of the kernels that find bounds in sorted keys.
#pragma once

#include "../../../../abi.h"

// Level `l` of the samples holds the last of each 16^l keys, from item `(most >> 4 * l) / 128 * 16`
// on. That leaves room before it for the levels above.
typedef struct hipprim_sorted_keys {
    const void* keys;
    hipprim_length length;
    void* samples;
    uint32_t lowest_level;  // above the highest if there are no samples
    uint32_t highest_level;
} hipprim_sorted_keys;

typedef struct hipprim_take_samples_params {
    hipprim_sorted_keys sorted;
    uint32_t word_bytes;
    uint32_t words_per_item;
} hipprim_take_samples_params;

typedef struct hipprim_search_params {
    hipprim_sorted_keys sorted;
    const void* needles;
    hipprim_length length;  // of the needles
    hipprim_indices output;
    hipprim_indices ends;  // if not null: where the keys that tie with each needle end
    uint64_t flip[2];      // makes a built-in order ascending
    uint32_t counts_ties;
} hipprim_search_params;
