// How keys compare. Built-in keys are raw bits, already flipped so that the order is ascending.
#pragma once

#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

// Marks our own orders, which take a flip and are harmless on any bits.
struct BuiltInOrder {};

template <class Less>
constexpr bool is_built_in = std::is_base_of_v<BuiltInOrder, Less>;

struct IntegerOrder : BuiltInOrder {
    template <class Bits>
    HIPPRIM_FN bool operator()(Bits a, Bits b) const {
        return a < b;
    }
};

template <class Bits>
constexpr Bits sign_bit = Bits(Bits(1) << (8 * sizeof(Bits) - 1));

template <class Bits>
HIPPRIM_FN Bits magnitude(Bits key) {
    return Bits(key & (sign_bit<Bits> - 1));
}

// The zeros are equal, and NaNs are equal and last.
template <class Bits>
struct FloatOrder : BuiltInOrder {
    Bits infinity;  // state, so that f16 and bf16 share their kernels

    HIPPRIM_FN bool operator()(Bits a, Bits b) const {
        if constexpr (sizeof(Bits) == 4 || (sizeof(Bits) == 8 && has_fast_f64)) {
            using Float = std::conditional_t<sizeof(Bits) == 4, f32, f64>;
            const Float x = bit_cast<Float>(a), y = bit_cast<Float>(b);
            const bool is_number = x == x, not_before = x >= y;
            return is_number & !not_before;
        } else {
            return rank(a) < rank(b);
        }
    }

    HIPPRIM_FN Bits rank(Bits key) const {
        const Bits size = magnitude(key);
        const Bits number = Bits(key == size ? sign_bit<Bits> + size : sign_bit<Bits> - size);
        return size > infinity ? Bits(~Bits(0)) : number;
    }
};

// Whether `a` comes first in a stable order, given which came first in the input.
template <class Key, class Less>
HIPPRIM_FN bool stably_before(const Key& a, const Key& b, bool a_was_first, const Less& less) {
    return bool(less(choose(a_was_first, b, a), choose(a_was_first, a, b))) != a_was_first;
}

// Applies, or undoes, the XOR that takes care of sign and direction.
template <class Less, class Key>
HIPPRIM_FN Key flipped(const Key& key, const u64 (&flip)[2]) {
    if constexpr (is_built_in<Less>)
        return Key(key ^ Key(u128(flip[1]) << 64 | flip[0]));
    else
        return key;
}

// `stably_before` for keys that lie in memory, unflipped.
template <class Key, class Less>
HIPPRIM_FN bool lies_before(const Key& a, const Key& b, bool a_was_first, const u64 (&flip)[2],
                            const Less& less) {
    if constexpr (is_large<Key>)
        return bool(less(*(a_was_first ? &b : &a), *(a_was_first ? &a : &b))) != a_was_first;
    else
        return stably_before(flipped<Less>(a, flip), flipped<Less>(b, flip), a_was_first, less);
}

// Keys are equal if they tie in the built-in order, except that NaN equals nothing.
template <class Bits>
struct BuiltInEquality {
    u64 infinity;  // 0 for integers

    HIPPRIM_FN bool operator()(Bits a, Bits b) const { return infinity ? as_floats(a, b) : a == b; }

    HIPPRIM_FN bool as_floats(Bits a, Bits b) const {
        const bool same_number = (a == b) & (magnitude(a) <= Bits(infinity));
        return same_number | (magnitude(Bits(a | b)) == 0);
    }
};

HIPPRIM_END
