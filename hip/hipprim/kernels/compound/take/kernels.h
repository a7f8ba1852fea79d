// The kernels that gather Arrow's strings and bitmaps.
#pragma once

#include "hipprim/kernels/compound/take/bits.h"
#include "hipprim/kernels/compound/take/copy_strings.h"
#include "hipprim/kernels/compound/take/string_offsets.h"
