// What a reduction makes of its items, how it combines them, and what it writes.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/fold/reduce/abi.h"
#include "hipprim/thread/folding.h"
#include "hipprim/thread/key_ranks.h"
#include "hipprim/thread/mapped.h"

HIPPRIM_BEGIN

// Folds the values with an operator, after its `init`.
template <class Input, class Output, class Op>
struct ByOperator {
    using Source = Reading<Input>;
    using Functor = OperatorAndInit<Op, Output>;
    using Type = typename Folding<Op, Output>::Type;
    static constexpr bool takes_any_order = commutes<Op>;

    const Functor& functor;

    template <unsigned Count>
    HIPPRIM_FN Array<Type, Count> of(const Array<typename Source::Item, Count>& values, u32) const {
        Array<Type, Count> folds;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i)
            folds[i] = Folding<Op, Output>{functor}.input(values[i]);
        return folds;
    }

    HIPPRIM_FN Type operator()(const Type& a, const Type& b) const { return functor.op(a, b); }

    using Total = Type;
    HIPPRIM_FN Total total_of(const Type& fold, u64) const { return fold; }

    HIPPRIM_FN void write(void* output, u64 segment, const Total& total, bool is_empty) const {
        Folding<Op, Output> folding{functor};
        Output result = functor.init;
        if (!is_empty) result = folding.output(folding.after_init(total));
        static_cast<Output*>(output)[segment] = result;
        folding.finish();
    }
};

// Finds the position of the first key in a built-in order.
template <class Input>
struct FirstInOrder {
    using Source = Reading<Input>;
    using Key = typename Source::Item;
    using Functor = hipprim_arg_order;
    static constexpr bool takes_any_order = true;

    template <class Position>
    struct Ranked {
        RankOf<Key> rank;
        Position position;
    };
    using Type = Ranked<u32>;
    using Total = Ranked<u64>;

    const Functor& functor;

    // A NaN has the last rank, and no number the first. So one more puts only a NaN first.
    template <unsigned Count>
    HIPPRIM_FN Array<Type, Count> of(const Array<Key, Count>& keys, u32 first) const {
        const auto ranks = KeyRanks<Key>(functor.order)(keys);
        Array<Type, Count> folds;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i)
            folds[i] = {Key(ranks[i] + functor.nan_wins), first + i};
        return folds;
    }

    template <class T>
    HIPPRIM_FN T operator()(const T& a, const T& b) const {
        const bool b_wins = (b.rank < a.rank) | ((b.rank == a.rank) & (b.position < a.position));
        return {choose(b_wins, b.rank, a.rank), b_wins ? b.position : a.position};
    }

    HIPPRIM_FN Total total_of(const Type& fold, u64 before) const {
        return {fold.rank, before + fold.position};
    }

    HIPPRIM_FN void write(void* output, u64 segment, const Total& total, bool is_empty) const {
        store_index({output, functor.index_bytes, 0}, segment, is_empty ? ~u64(0) : total.position);
    }
};

HIPPRIM_END
