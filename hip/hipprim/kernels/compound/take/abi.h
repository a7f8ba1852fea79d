// The parameters of the kernels that gather strings and bits.
#pragma once

#include "../../../../abi.h"

enum {
    HIPPRIM_ROW_WEIGHT =
        16,  // the bytes that a string counts as, when blocks share out the copying
};

// The rows that are wanted, of a column that has `limit`.
typedef struct hipprim_taken_rows {
    hipprim_indices rows;
    hipprim_length length;
    uint64_t limit;
    hipprim_faults faults;  // null if a row that is out of range counts as empty, or clear
} hipprim_taken_rows;

typedef struct hipprim_take_strings_params {
    hipprim_taken_rows taken;
    hipprim_indices offsets;
    const uint8_t* bytes;
    uint64_t bytes_len;
    hipprim_faults offsets_faults;
    hipprim_indices offsets_out;  // one more than the rows
    uint8_t* bytes_out;
    uint64_t room;  // no offset that is written is greater
    hipprim_faults room_faults;
    uint64_t* total;  // if not null: the bytes that all the strings have
    hipprim_look_back look_back;
} hipprim_take_strings_params;

typedef struct hipprim_take_bits_params {
    hipprim_taken_rows taken;
    const uint8_t* bitmap;
    uint64_t first_bit;
    uint8_t* output;
} hipprim_take_bits_params;
