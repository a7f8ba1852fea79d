// Turns built-in keys into ranks: unsigned numbers in the keys' order, which are equal if they tie.
#pragma once

#include "hipprim/thread/orders.h"

HIPPRIM_BEGIN

template <class Key>
using RankOf = std::conditional_t<(sizeof(Key) > 4), Key, u32>;

template <class Key>
class KeyRanks {
public:
    HIPPRIM_FN KeyRanks(u64 flip, u64 infinity) : flip(Key(flip)), order{{}, Key(infinity)} {}
    HIPPRIM_FN explicit KeyRanks(const hipprim_number_order& given)
        : flip(flipped<IntegerOrder>(Key(0), given.flip)), order{{}, Key(given.infinity)} {}

    template <unsigned Count>
    HIPPRIM_FN Array<RankOf<Key>, Count> operator()(const Array<Key, Count>& keys) const {
        Array<RankOf<Key>, Count> ranks;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) ranks[i] = Key(keys[i] ^ flip);
        if (sizeof(Key) > 1 && sizeof(Key) <= 8 && order.infinity) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Count; ++i) ranks[i] = order.rank(Key(ranks[i]));
        }
        return ranks;
    }

private:
    const Key flip;
    const FloatOrder<Key> order;
};

// The first 32 of a number's bits that follow its `skipped` highest.
template <class Rank>
HIPPRIM_FN u32 leading_word(Rank number, unsigned skipped) {
    return u32(number << skipped >> (8 * sizeof(Rank) - 32));
}

HIPPRIM_END
