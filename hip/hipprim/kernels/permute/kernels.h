// Gather and scatter for items of any size. Neighbouring threads move neighbouring words, so wide
// items are coalesced on both sides. An index out of range gathers zeros and scatters nothing.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/permute/abi.h"

HIPPRIM_BEGIN

struct Permute : MapKernel {
    using Params = hipprim_permute_params;
    using Functor = Nothing;
    static constexpr u64 nowhere = ~u64(0);

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const u64 len = length_of(params.length);
        // For each turn, the word on the side that is in order, and on the side that is indexed.
        u64 ordered[turns], indexed[turns];
        const u64 first = grid.block * tile, first_item = first / params.words_per_item;
        const u32 words_per_item = u32(params.words_per_item),
                  lead = u32(first - first_item * words_per_item);
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) {
            const u32 offset = lead + offset_in_tile(turn);
            const u64 item = first_item + offset / words_per_item;
            const u64 index = item >= len            ? nowhere
                              : params.indices.items ? index_at(params.indices, item)
                                                     : item;
            ordered[turn] = item < len ? first + offset_in_tile(turn) : nowhere;
            indexed[turn] =
                index < params.limit ? index * words_per_item + offset % words_per_item : nowhere;
        }
        with_word(params.word_bytes,
                  [&](auto zero) { move<decltype(zero)>(params, ordered, indexed); });
    }

    template <class Word>
    HIPPRIM_FN static void move(const Params& params, const u64 (&ordered)[turns],
                                const u64 (&indexed)[turns]) {
        Word words[turns] = {};
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) {
            const u64 from = choose(params.scatter, ordered[turn], indexed[turn]);
            if (from != nowhere) words[turn] = static_cast<const Word*>(params.source)[from];
        }
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < turns; ++turn) {
            const u64 to = choose(params.scatter, indexed[turn], ordered[turn]);
            if (to != nowhere) store_contended(static_cast<Word*>(params.output) + to, words[turn]);
        }
    }
};

HIPPRIM_END
