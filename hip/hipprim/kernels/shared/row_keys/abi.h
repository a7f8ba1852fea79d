// The parameters of the kernels that turn a table's rows into keys.
#pragma once

#include "../../../../abi.h"

enum { HIPPRIM_MOST_FIELDS = 16 };

// Arrow's bitmap: bit `first + row` is clear if that row is null. Null `bits` mean that none is.
typedef struct hipprim_validity {
    const uint8_t* bits;
    uint64_t first;
} hipprim_validity;

// A number of up to 64 bits, which counts as 0 in a null row. With 1 bit, it is the validity
// itself.
typedef struct hipprim_field {
    const void* items;
    uint64_t stride;    // in bytes
    uint64_t flip;      // makes its order ascending
    uint64_t infinity;  // its bits for floats, 0 for integers
    hipprim_validity validity;
    uint32_t bits;
} hipprim_field;

// Row `i` is `bytes[offsets[i]..offsets[i + 1]]`, and counts as empty if it is null.
typedef struct hipprim_strings {
    hipprim_indices offsets;
    const uint8_t* bytes;
    uint64_t bytes_len;
    uint64_t rows;
    hipprim_validity validity;
    uint32_t is_descending;
    uint32_t known_equal;  // the leading bytes that the order need not compare, besides the prefix
} hipprim_strings;

// Most strings differ in their first bytes, which then need not be read again.
typedef struct hipprim_string_key {
    uint64_t prefix;
    uint64_t row;
} hipprim_string_key;

// Columns that are taken together: a few fields, or if there are none, the strings.
typedef struct hipprim_row_keys_params {
    hipprim_strings strings;
    hipprim_faults faults;  // for their offsets
    hipprim_field fields[HIPPRIM_MOST_FIELDS];
    uint32_t field_count;
    hipprim_length length;
    void* output;          // keys, or a byte for each row
    uint32_t keeps_marks;  // those of the columns before
} hipprim_row_keys_params;
