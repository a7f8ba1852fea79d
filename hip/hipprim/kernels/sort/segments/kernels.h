// The segmented sort: short segments share tiles, and only long ones need merge passes.
#pragma once

#include "hipprim/kernels/sort/merging/indirect_order.h"
#include "hipprim/kernels/sort/segments/merge_segments.h"
#include "hipprim/kernels/sort/segments/pack_segments.h"
#include "hipprim/kernels/sort/segments/sort_segments.h"
