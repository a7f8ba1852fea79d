// The parameters of the kernels that count built-in keys into buckets.
#pragma once

#include "../segments/abi.h"

enum {
    HIPPRIM_DIGITS = 256,
    HIPPRIM_BUCKETS = HIPPRIM_DIGITS * HIPPRIM_DIGITS,
    HIPPRIM_CELLS = 1024,
};

// Spreads the keys from `least` to `least + span` over the buckets: see buckets.h.
typedef struct hipprim_bucket_map {
    uint64_t least;
    uint64_t span;
    uint32_t shift;
    uint32_t scale;
    uint32_t is_bent;
    uint32_t may_be_sorted;
} hipprim_bucket_map;

// What the kernels find out and hand on.
typedef struct hipprim_census {
    hipprim_bucket_map map;
    uint32_t cells[HIPPRIM_CELLS];       // each one's first bucket, and above that how many it has
    uint64_t counts[2][HIPPRIM_DIGITS];  // of the low and high digits; later, the keys before each
    uint64_t is_unsorted;
    uint64_t has_outlier;
    uint32_t next_tile[2];
    uint64_t counted_len;  // the keys that the counting passes move: all or none
    uint64_t segments;     // that are then left to sort: none, one, or a bucket each
} hipprim_census;

typedef struct hipprim_count_params {
    const void* keys_in;
    void* keys_out;
    const void* values_in;
    void* values_out;
    hipprim_length length;
    uint64_t flip;      // makes the order ascending
    uint64_t infinity;  // its bits for floats, 0 for integers
    hipprim_census* census;
    uint64_t* look_back;  // a word for each tile and digit
    uint64_t look_back_words;
    uint64_t* offsets;  // of the segments
    uint32_t digit;     // a pass's: 0 for the low one
    uint32_t key_bytes;
} hipprim_count_params;

typedef struct hipprim_spread_params {
    hipprim_segment_sort_params tiles;  // in place
    uint64_t infinity;
} hipprim_spread_params;
