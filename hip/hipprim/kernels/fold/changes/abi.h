// The parameters of the kernel that finds where a table's rows change.
#pragma once

#include "../../../../abi.h"

typedef struct hipprim_mark_changes_params {
    const void* keys;
    uint8_t* marks;  // 1 where a key does not tie with the one before it
    hipprim_length length;
    uint32_t keeps_marks;  // those of the columns before
} hipprim_mark_changes_params;
