// Small integer helpers that work in device code and in constants.
#pragma once

#include "hipprim/platform/platform.h"

HIPPRIM_BEGIN

template <class T>
HIPPRIM_FN constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
HIPPRIM_FN constexpr T greater(T a, T b) {
    return a < b ? b : a;
}

HIPPRIM_FN unsigned round_up(unsigned number, unsigned step) {
    return (number + step - 1) / step * step;
}

// What is left of `total` from `start` on, but at most `most`.
template <class T>
HIPPRIM_FN T clamped_rest(T total, T start, T most) {
    return lesser(total - lesser(start, total), most);
}

// The largest power of two that divides `Number` and is at most `Most`, itself a power of two.
template <size_t Number, size_t Most>
constexpr unsigned power_of_two_factor = unsigned((Number | Most) & ~((Number | Most) - 1));

template <unsigned Count, unsigned Power = 1, bool Done = (2 * Power >= Count)>
constexpr unsigned power_of_two_below = power_of_two_below<Count, 2 * Power>;

template <unsigned Count, unsigned Power>
constexpr unsigned power_of_two_below<Count, Power, true> = Power;

HIPPRIM_FN u32 reversed_bytes(u32 word) {
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

HIPPRIM_FN u64 reversed_bytes(u64 word) {
    return u64(reversed_bytes(u32(word))) << 32 | reversed_bytes(u32(word >> 32));
}

struct Halves {
    u64 low, high;
};

template <class To, class From>
HIPPRIM_FN To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    // nvcc copies a 128-bit integer's bytes by way of memory.
    if constexpr (std::is_same_v<To, u128>) {
        const Halves halves = bit_cast<Halves>(from);
        return u128(halves.high) << 64 | halves.low;
    } else if constexpr (std::is_same_v<From, u128>) {
        return bit_cast<To>(Halves{u64(from), u64(from >> 64)});
    } else {
        To to;
        __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
        return to;
    }
}

HIPPRIM_END
