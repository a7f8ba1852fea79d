// The parameters of the kernels that fill memory.
#pragma once

#include "../../../../abi.h"

enum { HIPPRIM_REPEAT_ITEM_WORDS = 512 };

typedef struct hipprim_clear_params {
    uint64_t* output;
    uint64_t words;
} hipprim_clear_params;

typedef struct hipprim_repeat_params {
    void* output;
    uint64_t bytes;
    // Those are `bytes_before` into an array, and end with its `length` items of
    // `array_item_bytes`.
    hipprim_length length;
    uint64_t array_item_bytes;
    uint64_t bytes_before;

    uint64_t stride;  // 16-byte words that make a whole number of items
    uint32_t item_bytes;
    const void* item_in_memory;  // if null, it is in `item`
    uint32_t item[HIPPRIM_REPEAT_ITEM_WORDS];
} hipprim_repeat_params;
