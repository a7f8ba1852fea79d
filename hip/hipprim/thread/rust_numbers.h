// Rust's arithmetic as a release build has it, for the C++ that hipprim-build makes of Rust
// functors. Operands that would panic never get here: see rust_panics.h.
#pragma once

#include "hipprim/thread/half.h"
#include "hipprim/thread/words.h"

HIPPRIM_BEGIN
namespace rust {

template <class T>
constexpr bool is_float = std::is_floating_point_v<T>;
template <class T>
constexpr bool is_signed = T(-1) < T(0);
template <class T>
constexpr u32 width = 8 * sizeof(T);

template <class T>
using Unsigned = std::conditional_t<sizeof(T) == 16, u128, Word<sizeof(T)>>;

template <class T>
constexpr T most = T(Unsigned<T>(~Unsigned<T>(0)) >> is_signed<T>);
template <class T>
constexpr T least = T(~most<T>);

// Unsigned, and too wide for C++ to promote to an `int` that could overflow.
template <class T>
HIPPRIM_FN auto wrapping(T number) {
    return std::conditional_t<(sizeof(T) < 4), u32, Unsigned<T>>(Unsigned<T>(number));
}

// Cuts a wide result back to T. Any of the three operations can turn out to be a negation, so all
// stay in 32 bits.
template <class T, class Wide>
HIPPRIM_FN T wrapped(Wide number) {
    if constexpr (loses_16_bit_wrap && sizeof(T) == 2) number = recomputed(number);
    return T(number);
}

template <class T>
HIPPRIM_FN T add(T a, T b) {
    if constexpr (is_float<T>)
        return a + b;
    else
        return wrapped<T>(wrapping(a) + wrapping(b));
}

template <class T>
HIPPRIM_FN T sub(T a, T b) {
    if constexpr (is_float<T>)
        return a - b;
    else
        return wrapped<T>(wrapping(a) - wrapping(b));
}

template <class T>
HIPPRIM_FN T mul(T a, T b) {
    if constexpr (is_float<T>)
        return rounded_product(a, b);
    else
        return wrapped<T>(wrapping(a) * wrapping(b));
}

template <class T>
HIPPRIM_FN T neg(T a) {
    if constexpr (is_float<T>)
        return -a;
    else
        return sub(T(0), a);
}

template <class T>
HIPPRIM_FN bool is_negative(T a) {
    if constexpr (is_signed<T>)
        return a < 0;
    else
        return false;
}

template <class T>
HIPPRIM_FN Unsigned<T> unsigned_abs(T a) {
    return Unsigned<T>(is_negative(a) ? neg(a) : a);
}

// Not every GPU's compiler divides 128 bits.
HIPPRIM_FN u128 long_quotient(u128 rest, u128 divisor) {
    u128 quotient = 0;
    HIPPRIM_NO_UNROLL
    for (unsigned bit = 128; bit-- > 0;) {
        if (rest >> bit >= divisor) rest -= divisor << bit, quotient |= u128(1) << bit;
    }
    return quotient;
}

template <class T>
HIPPRIM_FN T div(T a, T b) {
    if constexpr (is_float<T>) {
        return a / b;
    } else if constexpr (sizeof(T) == 16) {
        const T size = T(long_quotient(unsigned_abs(a), unsigned_abs(b)));
        return is_negative(a) != is_negative(b) ? neg(size) : size;
    } else {
        // `wrapping_div` may divide the least number by -1, which C++ leaves undefined.
        return is_signed<T> && b == T(-1) ? mul(a, b) : T(a / b);
    }
}

template <class T>
HIPPRIM_FN T rem(T a, T b) {
    return sub(a, mul(div(a, b), b));
}
HIPPRIM_FN f32 rem(f32 a, f32 b) { return ::fmodf(a, b); }
HIPPRIM_FN f64 rem(f64 a, f64 b) { return ::fmod(a, b); }

template <class T, class By>
HIPPRIM_FN T shl(T a, By by) {
    return T(wrapping(a) << u32(by) % width<T>);
}

template <class T, class By>
HIPPRIM_FN T shr(T a, By by) {
    return T(a >> u32(by) % width<T>);
}

template <class T>
HIPPRIM_FN T invert(T a) {
    return T(~a);
}
HIPPRIM_FN bool invert(bool a) { return !a; }

template <class T>
HIPPRIM_FN u32 leading_zeros(T a) {
    const u64 high = u64(u128(Unsigned<T>(a)) >> 64), low = u64(Unsigned<T>(a));
    return width<T> - (high ? highest_bit(high) + 65 : low ? highest_bit(low) + 1 : 0);
}

// Nor does every one convert them. Bits that are shifted out stick to the lowest, so one rounding
// is enough.
template <class Float>
HIPPRIM_FN Float float_of(u128 number) {
    const u32 shift = 64 - leading_zeros(u64(number >> 64));
    const u64 top = u64(number >> shift) | (number >> shift << shift != number);
    return Float(top) * Float(u64(1) << shift / 2) * Float(u64(1) << (shift - shift / 2));
}

// Rust's `as`: floats saturate, and NaN gives 0.
template <class To, class From>
HIPPRIM_FN To as(From from) {
    if constexpr (is_float<From> && !is_float<To>) {
        const f64 size = from < 0 ? -f64(from) : f64(from);
        constexpr f64 limit = f64(most<To> / 2 + 1) * 2;
        if (!(size < limit)) return from != from ? To(0) : from < 0 ? least<To> : most<To>;
        if (!is_signed<To> && from < 0) return 0;
        if constexpr (sizeof(To) < 16) {
            return To(from);
        } else {
            const u64 high = u64(size * 0x1p-64);
            const To whole = To(u128(high) << 64 | u64(size - f64(high) * 0x1p64));
            return from < 0 ? neg(whole) : whole;
        }
    } else if constexpr (is_float<To> && sizeof(From) == 16) {
        const To size = float_of<To>(unsigned_abs(from));
        return is_negative(from) ? -size : size;
    } else {
        return To(from);
    }
}

// A `for` over a range, which may end at the type's last value.
template <class T>
struct Range {
    T first, last;
    bool has_next;

    HIPPRIM_FN Range(T begin, T end, bool includes_end)
        : first(begin),
          last(sub(end, T(!includes_end))),
          has_next(includes_end ? begin <= end : begin < end) {}

    HIPPRIM_FN T next(bool is_reversed) {
        const T item = is_reversed ? last : first;
        has_next = first != last;
        first = add(first, T(!is_reversed)), last = sub(last, T(is_reversed));
        return item;
    }
};

}  // namespace rust
HIPPRIM_END
