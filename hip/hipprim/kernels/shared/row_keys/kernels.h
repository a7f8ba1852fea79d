// Marks the rows of a table that differ from the row before.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/shared/row_keys/strings.h"

HIPPRIM_BEGIN

template <class Shape>
struct MarkRowChanges : Shape {
    using Params = hipprim_row_keys_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        Shape::for_each_in_turn(grid, length_of(params.length),
                                [&](u64 row) { mark(params, row); });
    }

    HIPPRIM_FN static void mark(const Params& params, u64 row) {
        const u64 rows[] = {row - (row > 0), row};
        bool changes = false;
        if (!params.field_count) {
            check_row(params.strings, row, params.faults);
            changes = do_strings_differ(params.strings, row_unless_null(params.strings, rows[0]),
                                        row_unless_null(params.strings, row));
        }
        HIPPRIM_NO_UNROLL
        for (unsigned which = 0; which < params.field_count; ++which) {
            // A field of its own tells a null from a number.
            const auto ranks = field_ranks(reread(params).fields[which], rows);
            changes |= ranks.is_real[0] && ranks.is_real[1] && ranks.of[0] != ranks.of[1];
        }
        if (changes || !params.keeps_marks) static_cast<u8*>(params.output)[row] = changes;
    }
};

HIPPRIM_END
