// Where a release build of Rust panics. A translated function then notes why and returns at once,
// as do its callers, and the functor reports it. None of this is left in a functor that cannot
// panic.
#pragma once

#include "hipprim/thread/rust_numbers.h"
#include "hipprim/thread/user_functors.h"
#include "hipprim/thread/faults.h"

HIPPRIM_BEGIN
namespace rust {

// Its cause is 0 until there is one.
struct Panic : Fault {
    HIPPRIM_FN bool when(bool is_met, const Fault& fault) {
        if (is_met) static_cast<Fault&>(*this) = fault;
        return is_met;
    }

    // Each of these says whether the operation of its name panics.

    template <class T>
    HIPPRIM_FN bool in_wrapping_division(T, T divisor) {
        return when(!is_float<T> && divisor == 0, {HIPPRIM_DIVIDES_BY_ZERO, 0, 0, 0});
    }

    template <class T>
    HIPPRIM_FN bool in_division(T number, T divisor) {
        if constexpr (!is_float<T> && is_signed<T>) {
            if (when(number == least<T> && divisor == -1, {HIPPRIM_DIVISION_OVERFLOWS, 0, 0, 0}))
                return true;
        }
        return in_wrapping_division(number, divisor);
    }

    HIPPRIM_FN bool in_indexing(u64 index, u64 len) {
        return when(index >= len, {HIPPRIM_INDEXES_OUT_OF_RANGE, 0, index, len});
    }

    template <class T>
    HIPPRIM_FN bool in_logarithm(T number) {
        return when(number < 1, {HIPPRIM_TAKES_BAD_LOGARITHM, 0, 0, 0});
    }

    template <class T>
    HIPPRIM_FN bool in_clamp(T, T low, T high) {
        return when(!(low <= high), {HIPPRIM_CLAMPS_BACKWARDS, 0, 0, 0});
    }
};

template <class Functor>
struct Reporting {
    Functor functor;
    hipprim_faults faults;

    template <class... Items>
    HIPPRIM_FN auto operator()(const Items&... items) const {
        Panic panic{};
        const auto result = functor(panic, items...);
        if (panic.cause) report(faults, panic);
        return result;
    }
};

}  // namespace rust

template <class Functor>
struct StateReader<rust::Reporting<Functor>> {
    static rust::Reporting<Functor> read(const hipprim_launch& launch) {
        return {StateReader<Functor>::read(launch), launch.faults};
    }
};

HIPPRIM_END
