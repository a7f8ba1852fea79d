// Makes a round's key for each of its rows.
#pragma once

#include "hipprim/kernels/sort/rows/measure.h"

HIPPRIM_BEGIN

template <class Shape>
struct MakeRowKeys : Shape {
    using Params = hipprim_round_params;
    static constexpr unsigned turns = Shape::turns;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        const u64 len = length_of(params.columns.length), first = grid.block * Shape::tile;
        if (first >= len) return;
        if (!params.columns.field_count)
            return Shape::for_each_in_turn(grid, len,
                                           [&](u64 at) { write_string_key(params, at); });

        const auto place = [&](unsigned turn) {
            return lesser(first + Shape::offset_in_tile(turn), len - 1);
        };
        u64 rows[turns];
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) rows[turn] = place(turn);
        if (params.rows.items) load_indices(params.rows, rows, place);
        const auto keys = pack_numbers(params, rows);
        with_word(params.key_bytes, [&](auto zero) {
            if constexpr (sizeof zero <= 8) {
                auto* const output = static_cast<decltype(zero)*>(params.columns.output);
                HIPPRIM_UNROLL
                for (unsigned turn = 0; turn < turns; ++turn) {
                    if (first + Shape::offset_in_tile(turn) < len)
                        output[place(turn)] = decltype(zero)(keys[turn]);
                }
            }
        });
    }

    // Side by side, with the first one highest, the fields make one long number. A key is the next
    // 64 of its bits, and reads only the fields that those come from.
    HIPPRIM_FN static Array<u64, turns> pack_numbers(const Params& params,
                                                     const u64 (&rows)[turns]) {
        Array<u64, turns> keys{};
        unsigned field_end = 0;
        HIPPRIM_NO_UNROLL
        for (unsigned which = 0; which < params.columns.field_count; ++which) {
            const FieldRange range(reread(params), which);
            const unsigned begin = greater(field_end, params.skipped);
            field_end += range.bits;
            const unsigned end = lesser(field_end, params.skipped + 64);
            if (end <= begin) continue;
            const auto ranks = field_ranks(reread(params).columns.fields[which], rows);
            const u64 taken = ~u64(0) >> (64 - (end - begin));
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < turns; ++i) {
                const u64 number = ranks.is_real[i] ? ranks.of[i] - range.least : 0;
                keys[i] = keys[i] << (end - begin - 1) << 1 | (number >> (field_end - end) & taken);
            }
        }
        return keys;
    }

    // A key's last byte says how many bytes the string has left, up to one more than the key holds.
    // So a string goes before any that it is a prefix of, even if zeros follow there.
    HIPPRIM_FN static void write_string_key(const Params& params, u64 at) {
        const hipprim_strings& strings = params.columns.strings;
        const u64 row =
            row_unless_null(strings, params.rows.items ? index_at(params.rows, at) : at);
        const String string(strings, row);
        const u64 from = first_byte_of_key(params), high = string.word_at(strings, from);
        void* const output = params.columns.output;
        if (params.is_rest) {
            static_cast<hipprim_string_key*>(output)[at] = {high, row};
            return;
        }
        const u64 flip = strings.is_descending ? ~u64(0) : 0;
        const auto ending = [&](u64 word) {
            return ((word & ~u64(0xff)) | clamped_rest<u64>(string.len, from, params.key_bytes)) ^
                   flip;
        };
        if (params.key_bytes == 8)
            static_cast<u64*>(output)[at] = ending(high);
        else
            store_aligned(static_cast<Halves*>(output) + at,
                          Halves{ending(string.word_at(strings, from + 8)), high ^ flip});
    }
};

HIPPRIM_END
