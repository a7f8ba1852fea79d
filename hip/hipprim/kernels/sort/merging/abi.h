// The parameters of the merge sort's kernels.
#pragma once

#include "../../../../abi.h"

enum { HIPPRIM_MAX_RUNS = 8 };

// What every step of a sort reads and writes.
typedef struct hipprim_sort_io {
    const void* keys_in;
    void* keys_out;         // null drops the keys
    const void* values_in;  // null, in the tile sort, stands for 0, 1, 2, ...
    void* values_out;
    hipprim_length length;
    // A count on the device may need fewer steps than the full length. This one does nothing for so
    // few items, and writes the result for so few.
    uint64_t idle_up_to;
    uint64_t last_up_to;
    // The first step XORs built-in keys with this into ascending order, and the last back.
    uint64_t flip[2];
    // Each (1 << sample_shift)th key written is copied to `samples`, unless that is null.
    uint32_t sample_shift;
    void* samples;
} hipprim_sort_io;

// A pass merges each group of `runs` sorted runs into one.
typedef struct hipprim_merge_pass {
    uint64_t run_len;
    uint32_t runs;
    uint32_t tile_len;
    uint32_t tiles_per_group;
    uint32_t tiles;
    uint64_t* splits;  // for each tile and run: how much of the run is used up by the tile's end
} hipprim_merge_pass;

typedef struct hipprim_sort_tiles_params {
    hipprim_sort_io io;
    uint64_t* flags;  // cleared here, for later steps to set
    uint64_t flag_words;
} hipprim_sort_tiles_params;

typedef struct hipprim_merge_params {
    hipprim_sort_io io;
    hipprim_merge_pass pass;
    // The rest is for users' comparators only.
    uint64_t* contradicted;  // set if the pass may have lost items
    uint32_t* claimed;       // the odd-even merge's: a bit for each place in the output
    uint32_t passes_before;
} hipprim_merge_params;

typedef struct hipprim_undo_pass_params {
    hipprim_sort_io io;
    const uint64_t* contradicted;
    uint32_t key_bytes;
    uint32_t value_bytes;
} hipprim_undo_pass_params;

typedef struct hipprim_find_splits_params {
    hipprim_sort_io io;  // the merge's
    hipprim_merge_pass pass;
    const void* samples;  // of its input
    uint32_t tiles_per_wave;
    uint64_t* report_unsorted;         // if not null: set unless each run follows on from the last
    const uint64_t* only_if_unsorted;  // if not null and clear: tiles are left empty if they may be
} hipprim_find_splits_params;

// Keys that stay where they are while their indices are sorted.
typedef struct hipprim_key_table {
    const void* keys;
    uint64_t len;
} hipprim_key_table;
