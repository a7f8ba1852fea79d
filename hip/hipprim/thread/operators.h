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

// Ignores NaN. Of two zeros, Min keeps the later and Max the earlier, as rocPRIM's do.
template <class Float>
struct FloatExtreme {
    u64 is_max;

    HIPPRIM_FN Float operator()(Float a, Float b) const {
        const bool b_wins = (a < b) == bool(is_max), a_is_nan = a != a, b_is_number = b == b;
        return choose(b_is_number & (a_is_nan | b_wins), b, a);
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

HIPPRIM_END
