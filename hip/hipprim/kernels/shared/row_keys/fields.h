// Reads the numbers that a row is made of.
#pragma once

#include "hipprim/kernels/shared/row_keys/abi.h"
#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

HIPPRIM_FN bool is_valid(const hipprim_validity& validity, u64 row) {
    const u64 bit = validity.first + row;
    return !validity.bits || (validity.bits[bit / 8] >> bit % 8 & 1);
}

// The field's bits in each of `rows`. A field that is the validity itself gives zeros.
template <unsigned Count>
HIPPRIM_FN Array<u64, Count> load_field(const hipprim_field& field, const u64 (&rows)[Count]) {
    Array<u64, Count> bits{};
    with_word(field.bits / 8, [&](auto zero) {
        if constexpr (sizeof zero <= 8) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Count; ++i)
                bits[i] = load_words<decltype(zero), 1>(
                    static_cast<const char*>(field.items) + rows[i] * field.stride, 0);
        }
    });
    return bits;
}

// An unsigned number in the field's order: zeros tie, and NaNs come last.
HIPPRIM_FN u64 rank_of(const hipprim_field& field, u64 bits) {
    const u64 sign = u64(1) << (field.bits - 1), all = 2 * sign - 1;
    const u64 key = (bits ^ field.flip) & all, size = key & (sign - 1);
    if (!field.infinity) return key;
    return size > field.infinity ? all : key == size ? sign + size : sign - size;
}

template <unsigned Count>
struct FieldRanks {
    u64 of[Count];
    // A null's number is not, and its rank means nothing.
    bool is_real[Count];
};

template <unsigned Count>
HIPPRIM_FN FieldRanks<Count> field_ranks(const hipprim_field field, const u64 (&rows)[Count]) {
    const auto bits = load_field(field, rows);
    FieldRanks<Count> ranks;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Count; ++i) {
        const bool is_there = is_valid(field.validity, rows[i]);
        ranks.of[i] = rank_of(field, field.bits == 1 ? is_there : bits[i]);
        ranks.is_real[i] = is_there || field.bits == 1;
    }
    return ranks;
}

HIPPRIM_END
