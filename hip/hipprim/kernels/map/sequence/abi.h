// The parameters of the kernel that counts.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_sequence_params {
    hipprim_indices output;
    hipprim_length length;
} hipprim_sequence_params;
