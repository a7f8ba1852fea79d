// Lets the kernels for numbers and strings serve derived keys, whose fields are known only at run
// time.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/shared/derived_keys/abi.h"
#include "hipprim/kernels/shared/row_keys/fields.h"

HIPPRIM_BEGIN

// Writes, for each key, an unsigned number or a string that has the same place in the order.
template <class Shape>
struct PackFields : Shape {
    using Params = hipprim_fields_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        Shape::for_each_in_turn(grid, length_of(params.length), [&](u64 row) {
            // The first field ends up highest.
            u128 packed = 0;
            unsigned spare_bits = 128;
            HIPPRIM_NO_UNROLL
            for (unsigned which = 0; which < params.field_count; ++which) {
                const hipprim_field field = reread(params).fields[which];
                packed = packed << field.bits | rank_of(field, load_field(field, {row})[0]);
                spare_bits -= field.bits;
            }
            if (params.text.piece)
                write_piece(params, row, packed << spare_bits);
            else
                write_number(params, row, packed);
        });
    }

    HIPPRIM_FN static void write_number(const Params& params, u64 row, u128 packed) {
        with_word(params.output_bytes, [&](auto zero) {
            using Word = decltype(zero);
            if constexpr (sizeof zero == sizeof packed)
                static_cast<Word*>(params.output)[row] = bit_cast<Word>(packed);
            else
                static_cast<Word*>(params.output)[row] = Word(packed);
        });
    }

    // Strings compare from their first byte, so the highest byte goes first.
    HIPPRIM_FN static void write_piece(const Params& params, u64 row, u128 packed) {
        const hipprim_key_text& text = params.text;
        const u64 string = text.first_string + row;
        Word16 piece{};
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < 16; ++i)
            piece.parts[i / 4] |= u32(u8(packed >> (120 - 8 * i))) << i % 4 * 8;
        store_aligned(text.piece + string * text.string_bytes, piece);
        if (!params.is_first) return;
        static_cast<hipprim_string_key*>(params.output)[row] = {u64(packed >> 64), string};
        text.offsets[string + 1] = (string + 1) * text.string_bytes;
        if (string == 0) text.offsets[0] = 0;
    }
};

// Marks each key in which some field is not `==` to that of the key before.
template <class Shape>
struct MarkUnequal : Shape {
    using Params = hipprim_fields_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        Shape::for_each_in_turn(grid, length_of(params.length), [&](u64 row) {
            bool differs = false;
            HIPPRIM_NO_UNROLL
            for (unsigned which = 0; which < params.field_count && row > 0; ++which) {
                const hipprim_field field = reread(params).fields[which];
                const auto bits = load_field(field, {row - 1, row});
                const u64 size = bits[1] & ((u64(1) << (field.bits - 1)) - 1);
                const bool is_nan = field.infinity && size > field.infinity;
                differs |= is_nan || rank_of(field, bits[0]) != rank_of(field, bits[1]);
            }
            if (differs || params.is_first) static_cast<u8*>(params.output)[row] = differs;
        });
    }
};

HIPPRIM_END
