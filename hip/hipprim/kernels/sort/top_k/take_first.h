// Writes the results, once it is known where in its segment each lies.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/sort/top_k/abi.h"

HIPPRIM_BEGIN

// `place` is that in the outputs, and `index` counts from `first` in the input.
HIPPRIM_FN void write_result(const hipprim_top& top, u64 place, u64 first, u64 index) {
    const hipprim_moved_items keys = top.keys;
    with_word(keys.word_bytes, [&](auto zero) {
        using Word = decltype(zero);
        const unsigned words = keys.words_per_item;
        HIPPRIM_NO_UNROLL
        for (unsigned i = 0; i < words; ++i)
            static_cast<Word*>(keys.output)[place * words + i] =
                static_cast<const Word*>(keys.items)[(first + index) * words + i];
    });
    store_index(top.indices_out, place, index);
}

// So many threads mark a segment's places from `rank` on as spare.
HIPPRIM_FN void write_spares(const hipprim_top& top, u64 segment, u64 rank, unsigned threads) {
    HIPPRIM_NO_UNROLL
    for (; rank < top.k; rank += threads)
        store_index(top.indices_out, segment * top.k + rank, ~u64(0));
}

// Follows a sort, with a thread for each place in the output.
struct TakeFirst : Untiled {
    using Params = hipprim_take_first_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const hipprim_top& top = params.top;
        const u64 place = grid.block * max_threads + thread_index();
        const u64 segment = quotient(place, top.k), rank = place - segment * top.k;
        const u64 len = length_of(top.length);
        if (segment >= top.segments.count.most) return;
        const Stretch keys = segment_at(top.segments, segment, len);
        if (rank >= keys.count) return store_index(top.indices_out, place, ~u64(0));
        // After bad offsets, the sort may have left anything there.
        const u64 index = index_at(params.ranked, params.is_cut ? place : keys.first + rank);
        write_result(top, place, keys.first, lesser(index, keys.count - 1));
    }
};

HIPPRIM_END
