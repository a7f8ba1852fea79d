// Loads and stores of whole structs as the widest words that their size and address allow.
// Nothing here involves another lane, so it works in divergent code.
#pragma once

#include "hipprim/thread/bits.h"

HIPPRIM_BEGIN

struct alignas(16) Word16 {
    u32 parts[4];
};

template <unsigned Bytes>
using Word = std::conditional_t<
    Bytes == 16, Word16,
    std::conditional_t<
        Bytes == 8, u64,
        std::conditional_t<Bytes == 4, u32, std::conditional_t<Bytes == 2, u16, u8>>>>;

template <class T, unsigned Count>
struct Array {
    T items[Count];

    HIPPRIM_FN T& operator[](unsigned i) { return items[i]; }
    HIPPRIM_FN const T& operator[](unsigned i) const { return items[i]; }
};

template <class T>
constexpr unsigned widest_word = power_of_two_factor<sizeof(T), 16>;

template <class T>
constexpr unsigned registers_of = std::is_empty_v<T> ? 0 : (sizeof(T) + 3) / 4;

// A key that is compared where it lies in global memory, and never held in registers or LDS.
template <class Key>
constexpr bool is_large = sizeof(Key) > 64;

HIPPRIM_FN bool is_aligned(const void* address, unsigned bytes) {
    return reinterpret_cast<uintptr_t>(address) % bytes == 0;
}

// The address must be a multiple of `Bytes`.
template <class T, unsigned Bytes = widest_word<T>>
HIPPRIM_FN T load_aligned(const void* from) {
    Array<Word<Bytes>, sizeof(T) / Bytes> words;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < sizeof(T) / Bytes; ++i)
        words[i] = static_cast<const Word<Bytes>*>(from)[i];
    return bit_cast<T>(words);
}

template <class T, unsigned Bytes = widest_word<T>>
HIPPRIM_FN void store_aligned(void* to, const T& item) {
    const auto words = bit_cast<Array<Word<Bytes>, sizeof(T) / Bytes>>(item);
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < sizeof(T) / Bytes; ++i) static_cast<Word<Bytes>*>(to)[i] = words[i];
}

// Item `index` of an array whose address is a multiple of `Least`, and perhaps of more.
template <class T, unsigned Least = alignof(T), unsigned Bytes = widest_word<T>>
HIPPRIM_FN T load_words(const void* array, u64 index) {
    if constexpr (Bytes > Least) {
        if (!is_aligned(array, Bytes))
            return load_words<T, Least, (Bytes > 4 ? Bytes / 2 : Least)>(array, index);
    }
    return load_aligned<T, Bytes>(static_cast<const char*>(array) + index * sizeof(T));
}

template <class T, unsigned Least = alignof(T), unsigned Bytes = widest_word<T>>
HIPPRIM_FN void store_words(void* array, u64 index, const T& item) {
    if constexpr (Bytes > Least) {
        if (!is_aligned(array, Bytes))
            return store_words<T, Least, (Bytes > 4 ? Bytes / 2 : Least)>(array, index, item);
    }
    store_aligned<T, Bytes>(static_cast<char*>(array) + index * sizeof(T), item);
}

// `take ? a : b` a word at a time. Compilers turn that of a struct into a choice of addresses,
// which moves both out of registers.
template <class T>
HIPPRIM_FN T choose(bool take, const T& a, const T& b) {
    if constexpr (std::is_class_v<T> || sizeof(T) > 8) {
        constexpr unsigned bytes = power_of_two_factor<sizeof(T), 4>, count = sizeof(T) / bytes;
        auto chosen = bit_cast<Array<Word<bytes>, count>>(a);
        const auto other = bit_cast<Array<Word<bytes>, count>>(b);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < count; ++i) chosen[i] = choose(take, chosen[i], other[i]);
        return bit_cast<T>(chosen);
    } else {
        const T first = a, second = b;
        return take ? first : second;
    }
}

// Calls `use` with a value of the word type that has this many bytes.
template <class Use>
HIPPRIM_FN void with_word(unsigned bytes, Use use) {
    switch (bytes) {
        case 1: return use(u8());
        case 2: return use(u16());
        case 4: return use(u32());
        case 8: return use(u64());
        default: return use(Word16());
    }
}

HIPPRIM_END
