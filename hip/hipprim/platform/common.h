// What all three platforms share: the namespace, number types, and how a kernel gets its arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "abi.h"

// The build turns off or refuses the flags that it can see. This catches those from a wrapper.
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "hipprim's results for NaNs and zeros need IEEE floats: compile it without -ffast-math"
#endif
static_assert(alignof(hipprim_launch) == 8, "hipprim cannot be compiled with -fpack-struct");

// Each back end of each crate has its own namespace, or the linker would merge their templates.
#define HIPPRIM_BEGIN   \
    namespace hipprim { \
    inline namespace HIPPRIM_NAMESPACE {
#define HIPPRIM_END \
    }               \
    }

HIPPRIM_BEGIN

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using u128 = unsigned __int128;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using i128 = __int128;
using f32 = float;
using f64 = double;

// Stands in for a functor, a value or shared memory that a kernel does without.
struct Nothing {};

// Which block of how many is running.
struct GridPosition {
    u64 block;
    u64 blocks;
};

template <class T>
T read_argument(const void* bytes) {
    static_assert(std::is_trivially_copyable_v<T>, "a functor must be trivially copyable");
    T value{};
    if (!std::is_empty_v<T> && bytes)
        __builtin_memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

// A functor is the bytes of the launch's `functor`, unless it reads itself.
template <class Functor, class = void>
struct FunctorReader {
    static Functor read(const hipprim_launch& launch) {
        return read_argument<Functor>(launch.functor);
    }
};

template <class Functor>
struct FunctorReader<Functor, std::void_t<decltype(&Functor::read)>> {
    static Functor read(const hipprim_launch& launch) { return Functor::read(launch); }
};

// A grid of any size, as rows short enough for every runtime: HIP wants under 2^32 threads in each.
struct GridRows {
    u32 columns;
    u32 rows;

    explicit GridRows(u64 blocks)
        : columns(u32(blocks < (1u << 21) ? blocks : 1u << 21)),
          rows(u32((blocks + columns - 1) / columns)) {}
};

HIPPRIM_END
