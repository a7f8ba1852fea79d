// Marks where segments start. A scan with a user's equality reads these marks as its keys, so any
// equality goes with any operator without a kernel for each pair.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/select/heads/abi.h"

HIPPRIM_BEGIN

template <class Key, class Equal, class Shape>
struct MarkHeads : Shape {
    using Params = hipprim_mark_heads_params;
    using Functor = Equal;

    HIPPRIM_FN static void run(const Params& params, const Equal& equal, Nothing&,
                               GridPosition grid) {
        const Key* const keys = static_cast<const Key*>(params.keys);
        Shape::for_each_index(grid, length_of(params.length), [&](u64 index) {
            params.marks[index] = index > 0 && !equal(keys[index - 1], keys[index]);
        });
    }
};

HIPPRIM_END
