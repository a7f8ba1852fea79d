// Writes a tile from the threads' rows to the output.
#pragma once

#include "hipprim/block/shared_tile.h"

HIPPRIM_BEGIN

// In 16-byte words as far as `items` and `output` are in step.
template <unsigned Threads, unsigned Alignment, class T>
HIPPRIM_FN void store_from_shared(T* output, const T* tile, unsigned lead, unsigned count) {
    constexpr unsigned granule = 16 / widest_word<T>;
    const T* const items = tile + lead;
    const unsigned head = lesser(-lead % granule, count);
    const unsigned whole = is_aligned(output + head, 16) ? (count - head) / granule * granule : 0;
    if constexpr (has_bulk_copy) {
        if (thread_index() == 0 && whole)
            bulk_store(output + head, items + head, whole * sizeof(T));
    } else {
        const Word16* const words = reinterpret_cast<const Word16*>(items + head);
        HIPPRIM_NO_UNROLL
        for (unsigned word = thread_index(); word < whole * sizeof(T) / 16; word += Threads)
            reinterpret_cast<Word16*>(output + head)[word] = words[word];
    }
    HIPPRIM_NO_UNROLL
    for (unsigned i = thread_index(); i < count - whole; i += Threads) {
        const unsigned index = i < head ? i : i + whole;
        store_words<T, Alignment>(output, index, items[index]);
    }
}

// Each (1 << shift)th key of the output is also kept in `keys`, unless that is null.
struct Samples {
    void* keys;
    unsigned shift;
};

template <unsigned Threads, class Key>
HIPPRIM_FN void store_samples(Samples samples, const Key* tile, u64 first, unsigned count) {
    const unsigned stride = 1 << samples.shift, to_first_sample = ~unsigned(first) & (stride - 1);
    HIPPRIM_NO_UNROLL
    for (unsigned i = to_first_sample + thread_index() * stride; i < count; i += Threads * stride)
        static_cast<Key*>(samples.keys)[(first + i) >> samples.shift] = tile[i];
}

// Null `keys` are not stored. No thread may still be reading `tile`, and none may write it again
// before a barrier.
template <class Tile>
HIPPRIM_FN void store_tile(Tile& tile, const typename Tile::Row& row, void* keys, void* values,
                           Samples samples, u64 first, unsigned count) {
    using Key = typename Tile::Key;
    using Value = typename Tile::Value;
    const unsigned lead = Tile::lead_of(keys, values);
    tile.put(row, lead);
    bulk_store_fence();
    block_barrier();
    if (keys) {
        store_from_shared<Tile::threads, alignof(Key)>(static_cast<Key*>(keys) + first, tile.keys,
                                                       lead, count);
    }
    if constexpr (Tile::has_values)
        store_from_shared<Tile::threads, 1>(static_cast<Value*>(values) + first, tile.values, lead,
                                            count);
    if (samples.keys) store_samples<Tile::threads>(samples, tile.keys + lead, first, count);
    if (thread_index() == 0) bulk_store_wait();
}

// The same for a tile that may start anywhere within a 16-byte word of its arrays.
template <class Tile>
HIPPRIM_FN void store_tile_at(Tile& tile, const typename Tile::Row& row, void* keys, void* values,
                              u64 first, unsigned count) {
    if constexpr (Tile::has_values) values = static_cast<typename Tile::Value*>(values) + first;
    store_tile(tile, row, static_cast<typename Tile::Key*>(keys) + first, values, {}, 0, count);
}

HIPPRIM_END
