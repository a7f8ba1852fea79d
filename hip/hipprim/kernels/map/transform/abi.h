// The parameters of the kernel that maps each item.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_transform_params {
    void* output;  // may be one of the map's columns
    hipprim_length length;
} hipprim_transform_params;
