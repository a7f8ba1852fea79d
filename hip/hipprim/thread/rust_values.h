// Rust's tuples, and its checked arithmetic.
#pragma once

#include "hipprim/thread/rust_methods.h"

HIPPRIM_BEGIN
namespace rust {

template <class... Fields>
struct Tuple {};

template <class First, class... Rest>
struct Tuple<First, Rest...> {
    First first;
    Tuple<Rest...> rest;
};

template <class T>
struct Option {
    T value;
    bool is_some;
};

template <class T>
HIPPRIM_FN Option<T> checked_add(T a, T b) {
    return {add(a, b), (add(a, b) < a) == is_negative(b)};
}

template <class T>
HIPPRIM_FN Option<T> checked_sub(T a, T b) {
    return {sub(a, b), (sub(a, b) > a) == is_negative(b)};
}

template <class T>
HIPPRIM_FN Option<T> checked_mul(T a, T b) {
    if constexpr (sizeof(T) <= 8) {
        using Wide =
            std::conditional_t<sizeof(T) == 8, std::conditional_t<is_signed<T>, i128, u128>,
                               std::conditional_t<is_signed<T>, i64, u64>>;
        return {mul(a, b), Wide(a) * Wide(b) == Wide(mul(a, b))};
    } else {
        const T limit = is_negative(a) != is_negative(b) ? least<T> : most<T>;
        return {mul(a, b), b == 0 || unsigned_abs(a) <= div(unsigned_abs(limit), unsigned_abs(b))};
    }
}

template <class T>
HIPPRIM_FN Option<T> checked_div(T a, T b) {
    if (b == 0 || (is_signed<T> && a == least<T> && b == T(-1))) return {};
    return {div(a, b), true};
}

template <class T>
HIPPRIM_FN Option<T> checked_rem(T a, T b) {
    const Option<T> quotient = checked_div(a, b);
    return {sub(a, mul(quotient.value, b)), quotient.is_some};
}

template <class T>
HIPPRIM_FN Option<T> checked_neg(T a) {
    return checked_sub(T(0), a);
}

template <class T>
HIPPRIM_FN Option<T> checked_abs(T a) {
    return is_negative(a) ? checked_neg(a) : Option<T>{a, true};
}

template <class T>
HIPPRIM_FN Option<T> checked_shl(T a, u32 shift) {
    return {shl(a, shift), shift < width<T>};
}

template <class T>
HIPPRIM_FN Option<T> checked_shr(T a, u32 shift) {
    return {shr(a, shift), shift < width<T>};
}

// A square that overflows counts only if a higher bit of the exponent needs it.
template <class T>
HIPPRIM_FN Option<T> checked_pow(T base, u32 exponent) {
    Option<T> power{1, true}, square{base, true};
    for (; exponent && power.is_some; exponent /= 2) {
        if (!square.is_some) return {};
        if (exponent % 2) power = checked_mul(power.value, square.value);
        square = checked_mul(square.value, square.value);
    }
    return power;
}

}  // namespace rust
HIPPRIM_END
