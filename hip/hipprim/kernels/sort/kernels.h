// Two counting passes put the keys into buckets of about one size, which are then sorted a tile at
// a time.
#pragma once

#include "hipprim/kernels/sort/census.h"
#include "hipprim/kernels/sort/count_pass.h"
#include "hipprim/kernels/sort/map_buckets.h"
#include "hipprim/kernels/sort/spread_tiles.h"
#include "hipprim/kernels/sort/write_counted.h"
