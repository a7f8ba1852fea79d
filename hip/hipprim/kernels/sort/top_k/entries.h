// An entry is a key with its position. No two tie, so they can be gathered in any order, and the
// result is still that of a stable sort.
#pragma once

#include "hipprim/thread/key_ranks.h"

HIPPRIM_BEGIN

constexpr u32 no_position = ~0u;

// Makes entries, and is their order. One with no position goes last, and no comparator sees it.
template <class Key, class Less, bool IsPacked = is_built_in<Less> && sizeof(Key) <= 4>
class Entries {
public:
    // The key is kept as words, so that a wide alignment adds no padding.
    struct Entry {
        Array<Word<power_of_two_factor<sizeof(Key), 4>>,
              sizeof(Key) / power_of_two_factor<sizeof(Key), 4>>
            key;
        u32 position;
    };

    HIPPRIM_FN Entries(const hipprim_number_order& given, const Less& less)
        : given(given), less(less) {}

    template <unsigned Count>
    HIPPRIM_FN Array<Entry, Count> of(Array<Key, Count> keys, u32 first) const {
        if constexpr (is_built_in<Less>) keys = KeyRanks<Key>(given)(keys);
        Array<Entry, Count> entries{};
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i)
            entries[i] = {bit_cast<decltype(Entry::key)>(keys[i]), first + i};
        return entries;
    }

    // A bit for each key that comes before `bar`'s, or ties with it if it `wins_ties`. Only those
    // of the `real` keys mean anything.
    template <unsigned Count>
    HIPPRIM_FN u32 reaching(const Entry& bar, bool wins_ties, Array<Key, Count> keys,
                            u32 real) const {
        if (bar.position == no_position) return (1 << Count) - 1;
        if constexpr (is_built_in<Less>) keys = KeyRanks<Key>(given)(keys);
        u32 bits = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) {
            if (is_built_in<Less> || real >> i & 1)
                bits |= u32(stably_before(keys[i], bit_cast<Key>(bar.key), wins_ties, less)) << i;
        }
        return bits;
    }

    HIPPRIM_FN static Entry none() {
        if constexpr (is_built_in<Less>)
            return {bit_cast<decltype(Entry::key)>(Key(~Key(0))), no_position};
        else
            return {{}, no_position};
    }
    HIPPRIM_FN static u32 position(const Entry& entry) { return entry.position; }
    HIPPRIM_FN const Entries& order() const { return *this; }

    HIPPRIM_FN bool operator()(const Entry& a, const Entry& b) const {
        const bool a_was_first = a.position < b.position;
        if (!is_built_in<Less> && greater(a.position, b.position) == no_position)
            return a_was_first;
        return stably_before(bit_cast<Key>(a.key), bit_cast<Key>(b.key), a_was_first, less);
    }

private:
    const hipprim_number_order& given;
    const Less& less;
};

// A narrow number's rank and position make one word.
template <class Key, class Less>
class Entries<Key, Less, true> {
public:
    using Entry = u64;

    HIPPRIM_FN Entries(const hipprim_number_order& given, const Less&) : ranks_of(given) {}

    template <unsigned Count>
    HIPPRIM_FN Array<Entry, Count> of(const Array<Key, Count>& keys, u32 first) const {
        const auto ranks = ranks_of(keys);
        Array<Entry, Count> entries;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) entries[i] = u64(ranks[i]) << 32 | (first + i);
        return entries;
    }

    // It may set too many bits, for a bar that has the very first rank.
    template <unsigned Count>
    HIPPRIM_FN u32 reaching(Entry bar, bool wins_ties, const Array<Key, Count>& keys, u32) const {
        const u32 rank = u32(bar >> 32), most = rank - lesser(rank, u32(!wins_ties));
        const auto ranks = ranks_of(keys);
        u32 bits = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) bits |= u32(ranks[i] <= most) << i;
        return bits;
    }

    HIPPRIM_FN static Entry none() { return ~u64(0); }
    HIPPRIM_FN static u32 position(Entry entry) { return u32(entry); }
    HIPPRIM_FN IntegerOrder order() const { return {}; }

private:
    const KeyRanks<Key> ranks_of;
};

template <class Entry, class Order>
HIPPRIM_FN Entry first_of(const Entry& a, const Entry& b, const Order& order) {
    return choose(order(b, a), b, a);
}

HIPPRIM_END
