// Gather and scatter for items of any size. Neighbouring threads move neighbouring words, so wide
// items are coalesced on both sides.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/map/permute/abi.h"

HIPPRIM_BEGIN

template <class Shape>
struct Permute : Shape {
    using Params = hipprim_permute_params;
    static constexpr u64 nowhere = ~u64(0);

    // The word that a thread moves in one turn.
    struct Place {
        u64 item;
        u32 word;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        const u64 len = length_of(params.length);
        const u32 width = params.words_per_item;
        const u64 first = grid.block * Shape::tile, first_item = first / width;
        const auto place = [&](unsigned turn) {
            const u32 offset = u32(first - first_item * width) + Shape::offset_in_tile(turn);
            return Place{first_item + offset / width, offset % width};
        };

        // For each turn, the word on the side that is indexed.
        u64 indexed[Shape::turns];
        unsigned misses = 0;
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < Shape::turns; ++turn) {
            const auto [item, word] = place(turn);
            const u64 index = item >= len            ? nowhere
                              : params.indices.items ? index_at(params.indices, item)
                                                     : item;
            bool moves = index < params.limit;
            misses |= unsigned(item < len && !moves) << turn;
            if (params.winners.items && moves) moves = index_at(params.winners, index) == item;
            indexed[turn] = moves ? index * width + word : nowhere;
        }
        with_word(params.word_bytes, [&](auto zero) {
            using Word = decltype(zero);
            move<Word>(params, first, indexed);
            for (; misses; misses &= misses - 1) miss<Word>(params, place(lowest_bit(misses)));
        });
    }

    template <class Word>
    HIPPRIM_FN static void move(const Params& params, u64 first,
                                const u64 (&indexed)[Shape::turns]) {
        Word words[Shape::turns] = {};
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < Shape::turns; ++turn) {
            const u64 from = params.scatter ? first + Shape::offset_in_tile(turn) : indexed[turn];
            if (indexed[turn] != nowhere)
                words[turn] = static_cast<const Word*>(params.source)[from];
        }
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < Shape::turns; ++turn) {
            const u64 to = params.scatter ? indexed[turn] : first + Shape::offset_in_tile(turn);
            if (indexed[turn] != nowhere)
                store_contended(static_cast<Word*>(params.output) + to, words[turn]);
        }
    }

    template <class Word>
    HIPPRIM_FN static void miss(const Params& params, Place place) {
        if (params.has_stand_in) {
            const u128 item = u128(params.stand_in[1]) << 64 | params.stand_in[0];
            static_cast<Word*>(params.output)[place.item * params.words_per_item + place.word] =
                bit_cast<Array<Word, 16 / sizeof(Word)>>(item >> place.word * sizeof(Word) * 8)[0];
        } else if (params.faults.claim) {
            report(params.faults,
                   fault_at(HIPPRIM_BAD_INDEX, params.indices, place.item, params.limit));
        }
    }
};

// Goes before a scatter of items that take several stores. Each item writes its own number for its
// place, and the number that stays names the one that will be moved.
template <class Shape>
struct PickWinners : Shape {
    using Params = hipprim_permute_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        void* const winners = const_cast<void*>(params.winners.items);
        Shape::for_each_index(grid, length_of(params.length), [&](u64 item) {
            const u64 index = index_at(params.indices, item);
            if (index >= params.limit) return;
            if (params.winners.bytes == 8)
                store_contended(static_cast<u64*>(winners) + index, item);
            else
                store_contended(static_cast<u32*>(winners) + index, u32(item));
        });
    }
};

HIPPRIM_END
