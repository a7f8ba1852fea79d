// Level after level splits the keys into buckets, until each fits a tile or holds only ties.
#pragma once

#include "hipprim/kernels/sort/counting/count_digits.h"
#include "hipprim/kernels/sort/counting/count_pass.h"
#include "hipprim/kernels/sort/counting/fit_digits.h"
#include "hipprim/kernels/sort/counting/place_digits.h"
#include "hipprim/kernels/sort/counting/radix_tiles.h"
#include "hipprim/kernels/sort/counting/spread_tiles.h"
#include "hipprim/kernels/sort/counting/write_counted.h"
