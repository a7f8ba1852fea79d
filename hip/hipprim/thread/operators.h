// The built-in scan operators. Integers are unsigned bits; what differs by sign or between kindred
// operators is state, which keeps the number of kernels down.
#pragma once

#include "hipprim/thread/half.h"
#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

struct Sum {
    template <class T>
    HIPPRIM_FN T operator()(T a, T b) const {
        return T(a + b);
    }
};

// WideSum of integers, whose totals must fit their 64 bits.
template <class Input>
struct CheckedSum : Sum {
    u64 sign;  // the sign bit of a signed Input, and else 0
    hipprim_faults faults;

    static CheckedSum read(const hipprim_launch& launch) {
        return {{}, read_argument<u64>(launch.functor), launch.faults};
    }
};

struct Product {
    // `1u` keeps small integers from being promoted to int, which may not overflow.
    template <class T>
    HIPPRIM_FN T operator()(T a, T b) const {
        return T(1u * a * b);
    }
};

struct Greater {
    template <class T>
    HIPPRIM_FN T operator()(T a, T b) const {
        return greater(a, b);
    }
};

// Min or Max, signed or not: the least after an XOR.
template <class Bits>
struct IntegerExtreme {
    u64 flip;

    HIPPRIM_FN Bits operator()(Bits a, Bits b) const {
        return Bits(a ^ flip) < Bits(b ^ flip) ? a : b;
    }
};

// Min and Max ignore NaN. Of two zeros, Min keeps the later and Max the earlier, as rocPRIM's do.
// In IEEE 754's Minimum and Maximum a NaN wins, and -0.0 is the lesser zero.
template <class Float>
struct FloatExtreme {
    u64 is_max;
    u64 is_ieee;

    HIPPRIM_FN Float operator()(Float a, Float b) const {
        using Signed = std::make_signed_t<Word<sizeof(Float)>>;
        const bool is_tie = a == b, by_sign = bit_cast<Signed>(a) < bit_cast<Signed>(b);
        const bool b_wins = ((a < b) | (bool(is_ieee) & is_tie & by_sign)) == bool(is_max);
        const bool a_is_nan = a != a, b_is_nan = b != b;
        const bool takes_b_with_nan = is_ieee ? !a_is_nan : !b_is_nan;
        return choose((a_is_nan | b_is_nan) ? takes_b_with_nan : b_wins, b, a);
    }
};

// And, Or or Xor, by what it makes of bits set in both operands and in just one.
template <class Bits>
struct Bitwise {
    u64 in_both;
    u64 in_one;

    HIPPRIM_FN Bits operator()(Bits a, Bits b) const {
        return Bits((a & b & in_both) | ((a ^ b) & in_one));
    }
};

// A built-in operator for arrays, which it takes item by item.
template <class Op>
struct ItemByItem {
    Op op;

    template <class T, unsigned Count>
    HIPPRIM_FN Array<T, Count> operator()(Array<T, Count> a, const Array<T, Count>& b) const {
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) a[i] = op(a[i], b[i]);
        return a;
    }
};

// Whether the order of its operands makes no difference.
template <class Op>
constexpr bool commutes = std::is_base_of_v<Sum, Op> || std::is_same_v<Op, Product>;
template <class Bits>
constexpr bool commutes<IntegerExtreme<Bits>> = true;
template <class Bits>
constexpr bool commutes<Bitwise<Bits>> = true;
template <class Op>
constexpr bool commutes<ItemByItem<Op>> = commutes<Op>;

HIPPRIM_END
