// Writes a sorted tile from the threads' rows to the output.
#pragma once

#include "hipprim/block/sort_tile.h"

HIPPRIM_BEGIN

template <unsigned Threads, unsigned Alignment, class T>
HIPPRIM_FN void store_from_shared(void* array, u64 first, const T* tile, unsigned count) {
    char* const output = static_cast<char*>(array) + first * sizeof(T);
    constexpr unsigned granule = 16 / widest_word<T>;
    const unsigned whole = is_aligned(output, 16) ? count / granule * granule : 0;
    if constexpr (has_bulk_copy) {
        if (thread_index() == 0 && whole) bulk_store(output, tile, whole * sizeof(T));
    } else {
        HIPPRIM_NO_UNROLL
        for (unsigned word = thread_index(); word < whole * sizeof(T) / 16; word += Threads) {
            reinterpret_cast<Word16*>(output)[word] = reinterpret_cast<const Word16*>(tile)[word];
        }
    }
    HIPPRIM_NO_UNROLL
    for (unsigned i = whole + thread_index(); i < count; i += Threads)
        store_words<T, Alignment>(output, i, tile[i]);
}

// The next partition makes its long strides in these dense samples, not all over the keys.
template <class Tile>
HIPPRIM_FN void store_samples(const Tile& tile, const hipprim_sort_io& io, u64 first,
                              unsigned count) {
    const unsigned stride = 1 << io.sample_shift, to_first_sample = ~unsigned(first) & (stride - 1);
    HIPPRIM_NO_UNROLL
    for (unsigned i = to_first_sample + thread_index() * stride; i < count;
         i += Tile::threads * stride) {
        static_cast<typename Tile::Key*>(io.samples)[(first + i) >> io.sample_shift] = tile.keys[i];
    }
}

// No thread may still be reading `tile`, and none may write it again before a barrier.
template <class Less, class Tile>
HIPPRIM_FN void store_tile(Tile& tile, typename Tile::Row& row, const hipprim_sort_io& io,
                           u64 first, unsigned count) {
    if (io.is_last) flip_keys<Less>(row.keys, io);
    tile.put(row);
    bulk_store_fence();
    block_barrier();
    constexpr unsigned key_alignment = alignof(typename Tile::Key);
    if (io.keys_out)
        store_from_shared<Tile::threads, key_alignment>(io.keys_out, first, tile.keys, count);
    if constexpr (Tile::has_values)
        store_from_shared<Tile::threads, 1>(io.values_out, first, tile.values, count);
    if (io.samples) store_samples(tile, io, first, count);
    if (thread_index() == 0) bulk_store_wait();
}

HIPPRIM_END
