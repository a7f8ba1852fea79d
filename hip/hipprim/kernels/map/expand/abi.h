// The parameters of the kernel that tells each item its segment.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_expand_params {
    hipprim_segments segments;
    hipprim_length length;  // of the outputs
    hipprim_indices numbers;
    hipprim_indices ranks;  // may be null
    hipprim_faults faults;  // of the offsets
} hipprim_expand_params;
