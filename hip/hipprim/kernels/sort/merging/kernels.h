// The merge sort: a tile sort, and then merge passes.
#pragma once

#include "hipprim/kernels/shared/row_keys/strings.h"
#include "hipprim/kernels/sort/merging/find_splits.h"
#include "hipprim/kernels/sort/merging/indirect_order.h"
#include "hipprim/kernels/sort/merging/merge_odd_even.h"
#include "hipprim/kernels/sort/merging/merge_path.h"
#include "hipprim/kernels/sort/merging/sort_tiles.h"
#include "hipprim/kernels/sort/merging/undo_pass.h"
