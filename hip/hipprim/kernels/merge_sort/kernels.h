// The merge sort: a tile sort, and then merge passes.
#pragma once

#include "hipprim/kernels/merge_sort/find_splits.h"
#include "hipprim/kernels/merge_sort/indirect_order.h"
#include "hipprim/kernels/merge_sort/merge_odd_even.h"
#include "hipprim/kernels/merge_sort/merge_path.h"
#include "hipprim/kernels/merge_sort/sort_tiles.h"
#include "hipprim/kernels/merge_sort/undo_pass.h"
