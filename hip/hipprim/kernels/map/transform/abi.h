// The parameters of the kernel that maps each item.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_transform_params {
    const void* a;  // null stands for 0, 1, 2, ...
    const void* b;  // a zip's
    void* output;   // may be `a`
    hipprim_length length;
} hipprim_transform_params;
