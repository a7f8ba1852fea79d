// The kernels of top-k.
#pragma once

#include "hipprim/kernels/sort/top_k/narrow_ranks.h"
#include "hipprim/kernels/sort/top_k/take_first.h"
#include "hipprim/kernels/sort/top_k/top_of_long.h"
#include "hipprim/kernels/sort/top_k/top_of_short.h"
