// The parameters of the kernels that pick out each segment's first keys.
#pragma once

#include "../../../../abi.h"

enum {
    HIPPRIM_TOP_DIGITS = 256,
    HIPPRIM_TOP_GRANULE = 512,  // the keys that a wave reads at once, when it narrows down ranks
    HIPPRIM_TOP_WAVES = HIPPRIM_TOP_DIGITS / 32,  // in a block that does so, at most
};

// What all of them are told.
typedef struct hipprim_top {
    hipprim_segments segments;
    hipprim_length length;
    const void* compared;  // the keys, or their stand-ins
    hipprim_number_order order;
    uint64_t k;
    hipprim_moved_items keys;  // the caller's input and output
    hipprim_indices indices_out;
} hipprim_top;

// A segment of at least two pieces is first cut down to `k` candidates from each.
typedef struct hipprim_top_few_params {
    hipprim_top top;
    hipprim_faults faults;  // of the offsets
    uint32_t lane_shift;    // the lanes that share a short segment, as a power of two
    uint32_t long_from;     // the length from which a segment is left to a whole block
    uint32_t piece_len;
    uint32_t is_cutting;  // whether this launch finds the candidates
    void* candidates;
    uint32_t* places;  // of each in its piece
} hipprim_top_few_params;

// How many of some keys come before the k-th, and how many tie with it.
typedef struct hipprim_top_tally {
    uint64_t before, ties;
} hipprim_top_tally;

typedef struct hipprim_top_many_params {
    hipprim_top top;
    uint32_t step;  // one for each byte of a key, and then two more
    uint32_t blocks_per_segment;
    uint64_t* counts;            // for each segment, byte and digit; all 0 at first
    void* bests;                 // each granule's first rank
    hipprim_top_tally* tallies;  // for each wave: that of its block, up to and including itself
    void* ranks;                 // of each segment's first `k` keys, in the input's order
    hipprim_indices places;      // of those in their segments
} hipprim_top_many_params;

typedef struct hipprim_take_first_params {
    hipprim_top top;
    hipprim_indices ranked;  // each segment's places, in order
    uint32_t is_cut;         // whether that has `k` for each, and not one for each key
} hipprim_take_first_params;
