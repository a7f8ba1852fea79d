// Two counting passes put the keys into buckets of about one size, for the segmented sort to
// finish.
#pragma once

#include "hipprim/kernels/sort/census.h"
#include "hipprim/kernels/sort/count_pass.h"
#include "hipprim/kernels/sort/map_buckets.h"
