// The type in which an operator folds its values, and how a fold becomes an output.
#pragma once

#include "hipprim/thread/faults.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

// An operator and the `init` of its call. They come from a launch's `functor` and `extra`.
template <class Op, class Output>
struct OperatorAndInit {
    Op op;
    Output init;

    static OperatorAndInit read(const hipprim_launch& launch) {
        return {FunctorReader<Op>::read(launch), read_argument<Output>(launch.extra)};
    }
};

// Each thread has one. Sums and products of 16-bit floats work in f32, and round once.
template <class Op, class Output>
struct Folding {
    static constexpr bool is_arithmetic = std::is_same_v<Op, Sum> || std::is_same_v<Op, Product>;
    static constexpr bool is_half = std::is_same_v<Output, f16> || std::is_same_v<Output, bf16>;
    using Type = std::conditional_t<is_arithmetic && is_half, f32, Output>;

    const OperatorAndInit<Op, Output>& functor;

    template <class Input>
    HIPPRIM_FN Type input(const Input& value) const {
        return static_cast<Type>(value);
    }
    HIPPRIM_FN Type init() const { return input(functor.init); }
    HIPPRIM_FN Type after_init(const Type& fold) const { return functor.op(init(), fold); }
    HIPPRIM_FN Output output(const Type& fold) const { return static_cast<Output>(fold); }
    HIPPRIM_FN void finish() const {}
};

// A total may leave 64 bits and come back, so 64-bit values are folded in 128. Up to 2^32 narrower
// ones cannot overflow until `init` is added.
template <class Input, class Output>
struct Folding<CheckedSum<Input>, Output> {
    using Type = std::conditional_t<sizeof(Input) == 8, u128, u64>;

    const OperatorAndInit<CheckedSum<Input>, Output>& functor;
    bool overflows = false;

    HIPPRIM_FN Type input(Input value) const {
        return Type(value ^ Input(functor.op.sign)) - functor.op.sign;
    }
    HIPPRIM_FN Type init() const { return Type(extended(functor.init)); }

    HIPPRIM_FN Type after_init(Type fold) {
        if (sizeof(Type) == 8) check(extended(functor.init) + extended(Output(fold)));
        return init() + fold;
    }

    HIPPRIM_FN Output output(Type fold) {
        if (sizeof(Type) > 8) check(fold);
        return Output(fold);
    }

    HIPPRIM_FN void finish() const {
        if (overflows) report(functor.op.faults, {HIPPRIM_SUM_OVERFLOWS, 0, 0, 0});
    }

    HIPPRIM_FN void check(u128 total) { overflows |= total != extended(Output(total)); }

    HIPPRIM_FN u128 extended(Output total) const {
        const u64 sign = functor.op.sign ? u64(1) << 63 : 0;
        return u128(total ^ sign) - sign;
    }
};

HIPPRIM_END
