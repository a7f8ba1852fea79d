// Finds out, at compile time, whether a user's functor would cut the numbers that it is given.
#pragma once

#include <limits>
#include <utility>

#include "hipprim/thread/half.h"

HIPPRIM_BEGIN
namespace probe {

// What a type can hold: binary digits, and for a float its range too. Others have no digits.
struct Room {
    bool is_signed;
    int digits;
    int exponent;

    constexpr bool holds(Room other) const {
        return is_signed >= other.is_signed && digits >= other.digits && exponent >= other.exponent;
    }
};

template <class T>
constexpr Room room_of() {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_enum_v<T>) return room_of<std::underlying_type_t<T>>();
    if (std::is_same_v<T, f16>) return {true, 11, 16};
    if (std::is_same_v<T, bf16>) return {true, 8, 128};
    if (std::is_same_v<T, u128>) return {false, 128, 0};
    if (std::is_same_v<T, i128>) return {true, 127, 0};
    return {Limits::is_signed, Limits::digits, Limits::max_exponent};
}

// Converts to `T` and to nothing else. In braces it deduces nothing, so no template is built for
// it.
template <class T>
struct Only {
    template <class U, class = std::enable_if_t<std::is_same_v<U, T>>>
    HIPPRIM_FN operator U() const;
};

template <class T>
HIPPRIM_FN T& some();

// The parameter that is being asked about lies between the call's other operands.
template <class...>
struct Operands {};
template <class Before, class After>
struct Between {};

template <class Functor, class T, class... Before, class... After>
HIPPRIM_FN auto tries(Between<Operands<Before...>, Operands<After...>>*)
    -> decltype(void(some<Functor>()(some<Before>()..., {some<Only<T>>()}, some<After>()...)));

template <class Functor, class T, class Position, class = void>
constexpr bool takes = false;

template <class Functor, class T, class Position>
constexpr bool takes<Functor, T, Position, decltype(tries<Functor, T>((Position*)nullptr))> = true;

// The first letter of the type's Rust name, and its bits above that.
template <class T>
constexpr unsigned code_of = sizeof(T) << 11 | (std::is_same_v<T, bool>  ? 'b'
                                                : room_of<T>().exponent  ? 'f'
                                                : room_of<T>().is_signed ? 'i'
                                                                         : 'u');

template <class Functor, class Operand, class Position, class... Numbers>
constexpr unsigned lossy_among() {
    constexpr Room needed = room_of<Operand>();
    unsigned code = 0;
    if constexpr (needed.digits > 0) {
        if (takes<Functor, Operand, Position>) return 0;
        if (((takes<Functor, Numbers, Position> && room_of<Numbers>().holds(needed)) || ...))
            return 0;
        ((code = takes<Functor, Numbers, Position> ? code_of<Numbers> : code), ...);
    }
    return code;
}

template <class Functor, class Operand, class Position>
constexpr unsigned lossy_parameter =
    lossy_among<Functor, Operand, Position, bool, char, i8, u8, i16, u16, i32, u32, long,
                unsigned long, long long, unsigned long long, i128, u128, f32, f64>();

}  // namespace probe
HIPPRIM_END
