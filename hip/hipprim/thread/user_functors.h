// What stands between the kernels and a user's types and functors.
#pragma once

#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

// C++ need not copy a struct's padding, but its Rust twin may keep data there. So kernels move
// plain words, and only a functor sees the struct. The type is nested so that lookup from its
// arguments never finds a user's function in place of ours.
template <class T>
struct WordsOf {
    static_assert(std::is_trivially_copyable_v<T>, "an item must be trivially copyable");

    struct alignas(T) Type {
        using Item = T;
        using Part = Word<power_of_two_factor<alignof(T), 8>>;
        Part parts[sizeof(T) / sizeof(Part)];

        Type() = default;
        template <class From, class = typename From::Item>
        HIPPRIM_FN explicit Type(const From& from)
            : Type(of(static_cast<T>(static_cast<const typename From::Item&>(from.item())))) {}

        HIPPRIM_FN static Type of(const T& item) { return hipprim::bit_cast<Type>(item); }
        HIPPRIM_FN T item() const { return hipprim::bit_cast<T>(*this); }
    };
};

template <class T>
using Raw = typename WordsOf<T>::Type;

// Not a FunctorReader, which would take a user's own `read` for its hook.
template <class Functor>
struct StateReader {
    static Functor read(const hipprim_launch& launch) {
        return read_argument<Functor>(launch.functor);
    }
};

// A comparator, an equality or an operator. Its call need not be `const`, nor take `const`
// operands: `hipprim::Functor` promises that it writes to neither.
template <class Functor, class Result = bool>
struct UserFunctor {
    mutable Functor functor;

    static UserFunctor read(const hipprim_launch& launch) {
        return {StateReader<Functor>::read(launch)};
    }

    template <class Operand>
    HIPPRIM_FN Result operator()(const Operand& raw_a, const Operand& raw_b) const {
        if constexpr (std::is_same_v<Result, bool> && is_large<Operand>) {
            using Item = typename Operand::Item;
            return bool(functor(*(Item*)&raw_a, *(Item*)&raw_b));
        } else {
            auto a = raw_a.item(), b = raw_b.item();
            if constexpr (std::is_same_v<Result, bool>)
                return bool(functor(a, b));
            else
                return Result::of(static_cast<typename Result::Item>(functor(a, b)));
        }
    }
};

// A map, or with `bool` as its result a predicate, which gives a byte.
template <class Functor, class Result>
struct UserMap {
    using Output = std::conditional_t<std::is_same_v<Result, bool>, u8, Result>;
    mutable Functor functor;

    static UserMap read(const hipprim_launch& launch) {
        return {StateReader<Functor>::read(launch)};
    }

    template <class... Operands>
    HIPPRIM_FN Output operator()(const Operands&... operands) const {
        return call(operands.item()...);
    }

    template <class... Items>
    HIPPRIM_FN Output call(Items... items) const {
        if constexpr (std::is_same_v<Result, bool>)
            return bool(functor(items...));
        else
            return Result::of(static_cast<typename Result::Item>(functor(items...)));
    }
};

HIPPRIM_END
