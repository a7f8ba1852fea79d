// The methods of Rust's numbers that a Rust functor may call, under their own names.
#pragma once

#include "hipprim/thread/rust_numbers.h"

HIPPRIM_BEGIN
namespace rust {

// A float ignores NaN.
template <class T>
HIPPRIM_FN T min(T a, T b) {
    return b < a || a != a ? b : a;
}
template <class T>
HIPPRIM_FN T max(T a, T b) {
    return b > a || a != a ? b : a;
}
template <class T>
HIPPRIM_FN T clamp(T a, T low, T high) {
    return a < low ? low : a > high ? high : a;
}

// An `Ordering` is -1, 0 or 1.
template <class T>
HIPPRIM_FN i8 cmp(T a, T b) {
    return i8((a > b) - (a < b));
}

// ---- Integers ----

template <class T>
HIPPRIM_FN T abs(T a) {
    return T(unsigned_abs(a));
}
template <class T>
HIPPRIM_FN T signum(T a) {
    return T(cmp(a, T(0)));
}
template <class T>
HIPPRIM_FN Unsigned<T> abs_diff(T a, T b) {
    return Unsigned<T>(sub(max(a, b), min(a, b)));
}

template <class T>
HIPPRIM_FN T pow(T base, u32 exponent) {
    T power = 1;
    for (; exponent; exponent /= 2, base = mul(base, base))
        power = exponent % 2 ? mul(power, base) : power;
    return power;
}

template <class T>
HIPPRIM_FN T rem_euclid(T a, T b) {
    return is_negative(rem(a, b)) ? add(rem(a, b), abs(b)) : rem(a, b);
}
template <class T>
HIPPRIM_FN T div_euclid(T a, T b) {
    return is_negative(rem(a, b)) ? sub(div(a, b), signum(b)) : div(a, b);
}
template <class T>
HIPPRIM_FN T div_ceil(T a, T b) {
    return add(div(a, b), T(rem(a, b) != 0));
}

template <class T>
HIPPRIM_FN T saturating_add(T a, T b) {
    const T sum = add(a, b);
    return (sum < a) == is_negative(b) ? sum : is_negative(b) ? least<T> : most<T>;
}

template <class T>
HIPPRIM_FN T saturating_sub(T a, T b) {
    const T difference = sub(a, b);
    return (difference > a) == is_negative(b) ? difference : is_negative(b) ? most<T> : least<T>;
}

template <class T>
HIPPRIM_FN T saturating_mul(T a, T b) {
    const T limit = is_negative(a) != is_negative(b) ? least<T> : most<T>;
    return b != 0 && unsigned_abs(a) > div(unsigned_abs(limit), unsigned_abs(b)) ? limit
                                                                                 : mul(a, b);
}

template <class T>
HIPPRIM_FN u32 count_ones(T a) {
    u32 ones = 0;
    for (u32 shift = 0; shift < width<T>; shift += 32)
        ones += count_bits(u32(wrapping(a) >> shift));
    return ones;
}

template <class T>
HIPPRIM_FN u32 count_zeros(T a) {
    return width<T> - count_ones(a);
}
template <class T>
HIPPRIM_FN u32 trailing_zeros(T a) {
    return count_ones(T(sub(a, T(1)) & ~a));
}
template <class T>
HIPPRIM_FN u32 ilog2(T a) {
    return width<T> - 1 - leading_zeros(a);
}
template <class T>
HIPPRIM_FN bool is_power_of_two(T a) {
    return count_ones(a) == 1;
}
template <class T>
HIPPRIM_FN T rotate_left(T a, u32 by) {
    return T(shl(a, by) | T(shr(Unsigned<T>(a), 0 - by)));
}
template <class T>
HIPPRIM_FN T rotate_right(T a, u32 by) {
    return rotate_left(a, 0 - by);
}

// Swaps neighbouring groups of `Bits` bits, and then of twice as many, up to the halves.
template <u32 Bits, class T>
HIPPRIM_FN T reverse_groups(T a) {
    if constexpr (Bits >= width<T>) {
        return a;
    } else {
        using U = Unsigned<T>;
        constexpr U low = most<U> / U((U(1) << Bits) + 1);
        return reverse_groups<2 * Bits>(T(shl(U(U(a) & low), Bits) | (shr(U(a), Bits) & low)));
    }
}

template <class T>
HIPPRIM_FN T swap_bytes(T a) {
    return reverse_groups<8>(a);
}
template <class T>
HIPPRIM_FN T reverse_bits(T a) {
    return reverse_groups<1>(a);
}

// ---- Floats ----

#define HIPPRIM_FROM_LIBM(name, in_c)          \
    template <class... Rest>                   \
    HIPPRIM_FN f32 name(f32 a, Rest... rest) { \
        return ::in_c##f(a, rest...);          \
    }                                          \
    template <class... Rest>                   \
    HIPPRIM_FN f64 name(f64 a, Rest... rest) { \
        return ::in_c(a, rest...);             \
    }

HIPPRIM_FROM_LIBM(sqrt, sqrt)
HIPPRIM_FROM_LIBM(floor, floor)
HIPPRIM_FROM_LIBM(ceil, ceil)
HIPPRIM_FROM_LIBM(round, round)
HIPPRIM_FROM_LIBM(round_ties_even, rint)
HIPPRIM_FROM_LIBM(trunc, trunc)
HIPPRIM_FROM_LIBM(copysign, copysign)
HIPPRIM_FROM_LIBM(mul_add, fma)
HIPPRIM_FROM_LIBM(exp, exp)
HIPPRIM_FROM_LIBM(exp2, exp2)
HIPPRIM_FROM_LIBM(ln, log)
HIPPRIM_FROM_LIBM(log2, log2)
HIPPRIM_FROM_LIBM(log10, log10)
HIPPRIM_FROM_LIBM(sin, sin)
HIPPRIM_FROM_LIBM(cos, cos)
HIPPRIM_FROM_LIBM(tan, tan)
HIPPRIM_FROM_LIBM(tanh, tanh)
HIPPRIM_FROM_LIBM(asin, asin)
HIPPRIM_FROM_LIBM(acos, acos)
HIPPRIM_FROM_LIBM(atan, atan)
HIPPRIM_FROM_LIBM(atan2, atan2)
HIPPRIM_FROM_LIBM(powf, pow)
#undef HIPPRIM_FROM_LIBM

template <class T>
HIPPRIM_FN Unsigned<T> to_bits(T a) {
    return hipprim::bit_cast<Unsigned<T>>(a);
}
template <class T>
HIPPRIM_FN T float_abs(T a) {
    return copysign(a, T(1));
}
template <class T>
HIPPRIM_FN T float_signum(T a) {
    return a != a ? a : copysign(T(1), a);
}
template <class T>
HIPPRIM_FN T fract(T a) {
    return a - trunc(a);
}
template <class T>
HIPPRIM_FN T recip(T a) {
    return 1 / a;
}
template <class T>
HIPPRIM_FN bool is_nan(T a) {
    return a != a;
}
template <class T>
HIPPRIM_FN bool is_finite(T a) {
    return a - a == 0;
}
template <class T>
HIPPRIM_FN bool is_infinite(T a) {
    return !is_finite(a) && !is_nan(a);
}
template <class T>
HIPPRIM_FN bool is_sign_negative(T a) {
    return to_bits(a) >> (width<T> - 1);
}
template <class T>
HIPPRIM_FN bool is_sign_positive(T a) {
    return !is_sign_negative(a);
}

template <class T>
HIPPRIM_FN i8 total_cmp(T a, T b) {
    const auto rank = [](T number) {
        return is_sign_negative(number) ? ~to_bits(number)
                                        : to_bits(number) | ~(most<Unsigned<T>> >> 1);
    };
    return cmp(rank(a), rank(b));
}

}  // namespace rust
HIPPRIM_END
