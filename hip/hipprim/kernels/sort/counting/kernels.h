// Two counting passes put the keys into buckets of about one size, which are then sorted a tile at
// a time.
#pragma once

#include "hipprim/kernels/sort/counting/census.h"
#include "hipprim/kernels/sort/counting/count_pass.h"
#include "hipprim/kernels/sort/counting/map_buckets.h"
#include "hipprim/kernels/sort/counting/spread_tiles.h"
#include "hipprim/kernels/sort/counting/write_counted.h"
