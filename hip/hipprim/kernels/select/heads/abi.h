// The parameters of the kernel that marks where runs of keys start.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_mark_heads_params {
    const void* keys;
    uint8_t* marks;  // 1 where a key differs from the one before it, else 0
    hipprim_length length;
} hipprim_mark_heads_params;
