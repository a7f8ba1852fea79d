// Sorts a thread's keys in its registers.
#pragma once

#include "hipprim/thread/orders.h"

HIPPRIM_BEGIN

// Batcher's merge exchange, for any count: calls `order(i, j)` for each comparator. It recurses
// once per layer so that every index is a constant.
template <unsigned Count, unsigned Bit = power_of_two_below<Count>,
          unsigned Span = power_of_two_below<Count>, unsigned Distance = Bit, bool BitIsSet = false,
          class Order>
HIPPRIM_FN void merge_exchange(Order order) {
    HIPPRIM_UNROLL
    for (unsigned i = 0; i + Distance < Count; ++i) {
        if (bool(i & Bit) == BitIsSet) order(i, i + Distance);
    }
    if constexpr (Span != Bit)
        merge_exchange<Count, Bit, Span / 2, Span - Bit, true>(order);
    else if constexpr (Bit > 1)
        merge_exchange<Count, Bit / 2>(order);
}

template <class T>
HIPPRIM_FN void swap_if(bool swap, T& a, T& b) {
    const T first = choose(swap, b, a);
    b = choose(swap, a, b);
    a = first;
}

template <class Key, unsigned Count, class Less>
HIPPRIM_FN void sort_unstably(Array<Key, Count>& keys, const Less& less) {
    merge_exchange<Count>(
        [&](unsigned i, unsigned j) { swap_if(less(keys[j], keys[i]), keys[i], keys[j]); });
}

// Lets any two of a thread's keys trade places.
struct OneSegment {
    HIPPRIM_FN bool operator()(unsigned, unsigned) const { return true; }
};

// Writes where each key came from. Those positions break ties, which makes the network stable.
// They are not returned: clang 21 for AMD miscompiles a lambda that captures a returned local.
template <class Key, unsigned Count, class Less, class Together = OneSegment>
HIPPRIM_FN void sort_stably(Array<Key, Count>& keys, Array<u32, Count>& origins, const Less& less,
                            Together share_segment = {}) {
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Count; ++i) origins[i] = i;
    merge_exchange<Count>([&](unsigned i, unsigned j) {
        bool swap = share_segment(i, j);
        if constexpr (std::is_same_v<Less, IntegerOrder> && sizeof(Key) <= 4) {
            swap &= (u64(keys[j]) << 32 | origins[j]) < (u64(keys[i]) << 32 | origins[i]);
        } else if (is_built_in<Less> || swap) {
            const bool before = less(keys[j], keys[i]), after = less(keys[i], keys[j]);
            swap &= before | (!after & (origins[j] < origins[i]));
        }
        swap_if(swap, keys[i], keys[j]);
        swap_if(swap, origins[i], origins[j]);
        // With three comparisons and a segment's mask for each pair, clang 22 starts too many at
        // once.
        if constexpr (std::is_same_v<Less, FloatOrder<u32>> &&
                      !std::is_same_v<Together, OneSegment>)
            origins[j] = recomputed(origins[j]);
    });
}

// Inverts the magnitude of negative floats, after which floats sort as signed integers.
template <class Bits, unsigned Count>
HIPPRIM_FN void invert_negatives(Array<Bits, Count>& keys) {
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Count; ++i)
        keys[i] ^= magnitude(Bits(std::make_signed_t<Bits>(keys[i]) >> (8 * sizeof(Bits) - 1)));
}

// Built-in keys with no values need a stable sort only if equal ones can differ in their bits.
template <class Key, unsigned Count, class Less>
HIPPRIM_FN void sort_keys(Array<Key, Count>& keys, const Less& less) {
    [[maybe_unused]] Array<u32, Count> origins;
    if constexpr (std::is_same_v<Less, IntegerOrder>) {
        sort_unstably(keys, less);
    } else {
        bool has_nan = false, has_zero = false, has_negative_zero = false;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) {
            has_nan |= magnitude(keys[i]) > less.infinity;
            has_zero |= keys[i] == 0;
            has_negative_zero |= keys[i] == sign_bit<Key>;
        }
        if (has_nan | (has_zero & has_negative_zero)) return sort_stably(keys, origins, less);
        using Signed = std::make_signed_t<Key>;
        invert_negatives(keys);
        sort_unstably(keys, [](Key a, Key b) { return Signed(a) < Signed(b); });
        invert_negatives(keys);
    }
}

// Overwrites the keys from `real` on with the largest real one, which a stable sort leaves last.
template <class Key, unsigned Count, class Less>
HIPPRIM_FN void pad_with_largest(Array<Key, Count>& keys, unsigned real, const Less& less) {
    Key largest = keys[0];
    HIPPRIM_UNROLL
    for (unsigned i = 1; i < Count; ++i) {
        keys[i] = choose(i < real, keys[i], largest);
        largest = choose(less(largest, keys[i]), keys[i], largest);
    }
}

// Only a comparator that contradicts itself sorts the padding in among the real keys.
template <unsigned Count>
HIPPRIM_FN bool padding_has_moved(const Array<u32, Count>& origins, unsigned real) {
    bool has_moved = false;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Count; ++i) has_moved |= (i < real) != (origins[i] < real);
    return has_moved;
}

HIPPRIM_END
