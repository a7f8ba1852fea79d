// Marks where one column of a table changes, as its order sees it.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/fold/changes/abi.h"

HIPPRIM_BEGIN

template <class Key, class Less, class Shape>
struct MarkChanges : Shape {
    using Params = hipprim_mark_changes_params;
    using Functor = Less;

    // A built-in order's flip makes no difference to which keys tie.
    HIPPRIM_FN static void run(const Params& params, const Less& less, Nothing&,
                               GridPosition grid) {
        const Key* const keys = static_cast<const Key*>(params.keys);
        Shape::for_each_index(grid, length_of(params.length), [&](u64 index) {
            const Key &earlier = keys[index - (index > 0)], &later = keys[index];
            const bool changes = less(earlier, later) || less(later, earlier);
            if (changes || !params.keeps_marks) params.marks[index] = changes;
        });
    }
};

HIPPRIM_END
