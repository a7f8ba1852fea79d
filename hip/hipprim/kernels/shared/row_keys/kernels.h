// Turns a table's rows into keys that one sort takes at once, or marks where those keys change.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/shared/row_keys/fields.h"
#include "hipprim/kernels/shared/row_keys/strings.h"

HIPPRIM_BEGIN

// The first field ends up highest.
template <unsigned Count>
HIPPRIM_FN Array<u64, Count> pack_fields(const hipprim_row_keys_params& params,
                                         const u64 (&rows)[Count]) {
    Array<u64, Count> keys{};
    HIPPRIM_NO_UNROLL
    for (unsigned which = 0; which < params.field_count; ++which) {
        const hipprim_field field = reread(params).fields[which];
        const auto bits = load_field(field, rows);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) {
            const bool is_real = is_valid(field.validity, rows[i]);
            const u64 rank = field.bits == 1 ? rank_of(field, is_real)
                             : is_real       ? rank_of(field, bits[i])
                                             : 0;
            keys[i] = keys[i] << (field.bits - 1) << 1 | rank;
        }
    }
    return keys;
}

template <class Shape>
struct MakeRowKeys : Shape {
    using Params = hipprim_row_keys_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        const u64 len = length_of(params.length), first = grid.block * Shape::tile;
        if (first >= len) return;
        const auto place = [&](unsigned turn) {
            return lesser(first + Shape::offset_in_tile(turn), len - 1);
        };
        u64 rows[Shape::turns];
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < Shape::turns; ++turn) rows[turn] = place(turn);
        if (params.rows.items) load_indices(params.rows, rows, place);

        const auto keys = pack_fields(params, rows);
        with_word(params.key_bytes, [&](auto zero) {
            using Word = decltype(zero);
            HIPPRIM_UNROLL
            for (unsigned turn = 0; turn < Shape::turns; ++turn) {
                if (first + Shape::offset_in_tile(turn) >= len) continue;
                if constexpr (sizeof zero == sizeof(hipprim_string_key)) {
                    check_row(params.strings, rows[turn], params.faults);
                    const u64 row = row_unless_null(params.strings, rows[turn]);
                    static_cast<hipprim_string_key*>(params.output)[place(turn)] = {
                        String(params.strings, row).prefix(), row};
                } else {
                    static_cast<Word*>(params.output)[place(turn)] = Word(keys[turn]);
                }
            }
        });
    }
};

template <class Shape>
struct MarkRowChanges : Shape {
    using Params = hipprim_row_keys_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        Shape::for_each_in_turn(grid, length_of(params.length),
                                [&](u64 row) { mark(params, row); });
    }

    HIPPRIM_FN static void mark(const Params& params, u64 row) {
        const u64 rows[] = {row - (row > 0), row};
        if (!params.field_count) check_row(params.strings, row, params.faults);
        const auto keys = pack_fields(params, rows);
        const auto string = [&](u64 at) {
            return String(params.strings, row_unless_null(params.strings, at));
        };
        const bool changes =
            params.field_count ? keys[0] != keys[1] : compare(string(rows[0]), string(row), 0) != 0;
        if (changes || !params.keeps_marks) static_cast<u8*>(params.output)[row] = changes;
    }
};

HIPPRIM_END
