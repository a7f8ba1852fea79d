// The parameters of the kernels that sort a table's rows, one key after another.
#pragma once

#include "../../shared/row_keys/abi.h"

enum {
    // The bits of a row's mark.
    HIPPRIM_STARTS_GROUP = 1,  // it does not tie with the row before it
    HIPPRIM_IS_SPENT = 2,      // its columns have nothing left for another key
    // A thread of ListTies takes so many rows.
    HIPPRIM_TIES_ITEMS = 16,
};

// A round sorts rows by one key. That is a piece of a few number columns, or of a string column.
typedef struct hipprim_round_params {
    hipprim_row_keys_params columns;  // whose output takes the keys
    // For each field, the complement of its least rank and then its greatest rank. For strings, the
    // complement of the length of the prefix that all share. Null if nothing has been measured.
    uint64_t* ranges;
    uint32_t skipped;  // the bits of the numbers, or the bytes of the strings, in earlier keys
    uint32_t key_bytes;
    uint32_t is_rest;      // the key is a hipprim_string_key, which stands for all that is left
    hipprim_indices rows;  // null stands for 0, 1, 2, ...
    // Where those rows stand in `all_rows`. Null in the first round, which takes them all.
    hipprim_indices places;
    hipprim_indices all_rows;
    uint8_t* marks;  // for each of `all_rows`, or null if no round follows
} hipprim_round_params;

typedef struct hipprim_list_ties_params {
    hipprim_look_back look_back;
    hipprim_length length;
    const uint8_t* marks;
    uint32_t skips_spent;
    hipprim_indices all_rows;
    // The rows that tie with a neighbour, their places, and where each group starts among them.
    hipprim_indices rows;
    hipprim_indices places;
    hipprim_indices offsets;
    uint64_t* counts;  // of those rows, and of their groups
} hipprim_list_ties_params;
