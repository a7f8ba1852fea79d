// The parameters of the kernels that pick out each row's first keys.
#pragma once

#include "../../../../abi.h"

// How many items each sort has, where a count on the device cuts the last row short.
typedef struct hipprim_top_lengths {
    uint64_t groups;
    uint64_t chosen;
    uint64_t candidates;
} hipprim_top_lengths;

// Each row is cut into groups of `1 << group_shift` keys.
typedef struct hipprim_groups_params {
    const void* keys;
    hipprim_length length;
    uint64_t row_len;
    uint64_t groups_per_row;  // at least `k`
    uint64_t k;
    uint64_t flip[2];  // makes a built-in order ascending
    hipprim_top_lengths* lengths;
    void* bests;             // each group's first key in the order
    hipprim_indices ranked;  // each row's groups, in the order of those
    hipprim_indices chosen;  // the first `k` of them, in the input's order
    void* candidates;        // their keys
    uint32_t group_shift;
    uint32_t lane_shift;  // so many lanes share a group
    uint32_t word_bytes;
    uint32_t words_per_item;
} hipprim_groups_params;

typedef struct hipprim_take_first_params {
    hipprim_segments segments;
    hipprim_length length;
    const void* keys;             // the call's input
    hipprim_indices ranked;       // an argsort within the segments
    hipprim_indices chosen;       // if not null, the segments hold candidates from these groups
    hipprim_length input_length;  // of the keys
    uint64_t input_row_len;
    uint64_t k;
    void* keys_out;  // may be null
    hipprim_indices indices_out;
    uint32_t group_shift;
    uint32_t word_bytes;
    uint32_t words_per_item;
} hipprim_take_first_params;
