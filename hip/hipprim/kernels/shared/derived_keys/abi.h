// The parameters of the kernels that read the fields of a derived key.
#pragma once

#include "../row_keys/abi.h"

// One launch takes fields of up to this many bytes together.
enum { HIPPRIM_PACKED_BYTES = 16 };

// Keys whose fields are too wide for one number become strings of equal length, in pieces of
// HIPPRIM_PACKED_BYTES.
typedef struct hipprim_key_text {
    uint8_t* piece;  // where this launch's piece of string 0 goes; null for narrow keys
    uint64_t string_bytes;
    uint64_t* offsets;
    uint64_t first_string;  // the one that row 0 becomes
} hipprim_key_text;

typedef struct hipprim_fields_params {
    hipprim_field fields[HIPPRIM_PACKED_BYTES];
    uint32_t field_count;
    uint32_t is_first;  // no launch before it has read other fields of these keys
    hipprim_length length;
    void* output;  // a stand-in for each key, or a byte that marks it
    uint32_t output_bytes;
    hipprim_key_text text;
} hipprim_fields_params;
