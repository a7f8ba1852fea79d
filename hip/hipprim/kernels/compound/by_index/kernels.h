// The kernels that reduce by index.
#pragma once

#include "hipprim/kernels/compound/by_index/atomic_bins.h"
#include "hipprim/kernels/compound/by_index/sorted_bins.h"
#include "hipprim/kernels/compound/by_index/wave_bins.h"
