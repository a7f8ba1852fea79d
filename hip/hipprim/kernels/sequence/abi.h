// The parameters of the kernel that counts.
#pragma once

#include "../../../abi.h"

typedef struct hipprim_sequence_params {
    void* output;
    hipprim_length length;
    uint32_t index_bytes;
} hipprim_sequence_params;
