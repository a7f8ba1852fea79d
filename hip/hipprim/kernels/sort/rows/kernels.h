// A table's rows are sorted by their first key. Each later key sorts only the rows that still tie.
#pragma once

#include "hipprim/kernels/sort/rows/list_ties.h"
#include "hipprim/kernels/sort/rows/make_keys.h"
#include "hipprim/kernels/sort/rows/measure.h"
#include "hipprim/kernels/sort/rows/settle.h"
