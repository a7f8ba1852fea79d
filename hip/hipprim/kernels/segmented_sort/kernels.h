// The segmented sort: short segments share tiles, and only long ones need merge passes.
#pragma once

#include "hipprim/kernels/merge_sort/indirect_order.h"
#include "hipprim/kernels/segmented_sort/merge_segments.h"
#include "hipprim/kernels/segmented_sort/pack_segments.h"
#include "hipprim/kernels/segmented_sort/sort_segments.h"
