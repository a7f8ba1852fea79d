// Ends a round: puts its sorted rows back among all the rows, and marks which of them still tie.
#pragma once

#include "hipprim/kernels/sort/rows/measure.h"

HIPPRIM_BEGIN

template <class Shape>
struct SettleRows : Shape {
    using Params = hipprim_round_params;
    static constexpr unsigned turns = Shape::turns;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        const u64 len = length_of(params.columns.length), first = grid.block * Shape::tile;
        if (first >= len) return;
        const auto at = [&](unsigned turn) {
            return lesser(first + Shape::offset_in_tile(turn), len - 1);
        };
        const auto is_real = [&](unsigned turn) {
            return first + Shape::offset_in_tile(turn) < len;
        };
        u64 places[turns];
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) places[turn] = at(turn);
        if (params.places.items) {
            u64 rows[turns];
            load_indices(params.places, places, at);
            load_indices(params.rows, rows, at);
            HIPPRIM_UNROLL
            for (unsigned turn = 0; turn < turns; ++turn) {
                if (is_real(turn)) store_index(params.all_rows, places[turn], rows[turn]);
            }
        }
        if (!params.marks) return;

        u32 marks[turns];
        with_word(params.key_bytes, [&](auto zero) { mark<decltype(zero)>(params, at, marks); });
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) {
            if (params.places.items)
                marks[turn] |= params.marks[places[turn]] & HIPPRIM_STARTS_GROUP;
        }
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) {
            if (is_real(turn)) params.marks[places[turn]] = u8(marks[turn]);
        }
    }

    template <class Key, class At>
    HIPPRIM_FN static void mark(const Params& params, At at, u32 (&marks)[turns]) {
        const auto load = [&](u64 place) {
            const Key key = static_cast<const Key*>(params.columns.output)[place];
            if constexpr (sizeof key == 16)
                return bit_cast<Halves>(key);
            else
                return Halves{key, 0};
        };
        const bool are_numbers_spent = params.columns.field_count && !has_bits_left(params);
        const u8 flip = params.columns.strings.is_descending ? 0xff : 0;
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) {
            const Halves own = load(at(turn)), before = load(greater<u64>(at(turn), 1) - 1);
            bool differs = own.low != before.low || own.high != before.high;
            if (sizeof(Key) == 16 && params.is_rest && own.low == before.low)
                differs = do_strings_differ(params.columns.strings, own.high, before.high);
            const bool is_spent =
                params.columns.field_count ? are_numbers_spent : u8(own.low ^ flip) < sizeof(Key);
            marks[turn] = (differs || at(turn) == 0 ? HIPPRIM_STARTS_GROUP : 0) |
                          (is_spent ? HIPPRIM_IS_SPENT : 0);
        }
    }

    HIPPRIM_FN static bool has_bits_left(const Params& params) {
        unsigned bits = 0;
        HIPPRIM_NO_UNROLL
        for (unsigned field = 0; field < params.columns.field_count; ++field)
            bits += FieldRange(reread(params), field).bits;
        return bits > params.skipped + 64;
    }
};

HIPPRIM_END
