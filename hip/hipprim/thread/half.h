// The 16-bit floats. Arithmetic goes through float, which rounds a sum or product as they would.
#pragma once

#include "hipprim/thread/bits.h"

HIPPRIM_BEGIN

// They lie apart, so that a user's call with one never finds our functions beside the user's own.
namespace half_types {

struct f16 {
    u16 bits;

    f16() = default;
    HIPPRIM_FN explicit f16(float value) : bits(float_to_half(value)) {}
    HIPPRIM_FN operator float() const { return half_to_float(bits); }
};

struct bf16 {
    u16 bits;

    bf16() = default;
    HIPPRIM_FN explicit bf16(float value) {
        const u32 wide = bit_cast<u32>(value);
        const u32 to_nearest_even = wide + 0x7fff + (wide >> 16 & 1), quiet_nan = wide | 0x400000;
        bits = u16((value == value ? to_nearest_even : quiet_nan) >> 16);
    }
    HIPPRIM_FN operator float() const { return bit_cast<float>(u32(bits) << 16); }
};

}  // namespace half_types

using half_types::bf16;
using half_types::f16;

HIPPRIM_END
