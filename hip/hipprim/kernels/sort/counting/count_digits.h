// A level's second step: a block counts the digits of each tile in one chunk, and sees whether its
// keys are in order.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/sort/counting/digit_map.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

template <class Key, unsigned Items>
struct CountDigits {
    using Params = hipprim_count_params;
    using Functor = Nothing;
    static constexpr unsigned max_threads = HIPPRIM_DIGITS, round = max_threads * Items;
    static constexpr unsigned data_registers = Items * (1 + registers_of<Key>);

    // Lanes that aim at one counter take turns, so each digit has several.
    static constexpr unsigned copies = 4;
    using Counters = Array<u32, copies>;

    struct Shared {
        alignas(16) Counters counts[HIPPRIM_DIGITS];
        typename DigitMap<Key>::Tree tree;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const hipprim_chunk chunk = params.chunks[grid.block];
        if (grid.block >= params.lengths->chunks[params.level]) return;
        const unsigned thread = thread_index(), count = uniform(chunk.count);
        hipprim_part& part = params.parts[uniform(chunk.part)];
        const DigitMap<Key> map(part.map);
        const KeyRanks<Key> ranks_of(params.flip, params.infinity);
        const bool may_be_sorted = uniform(part.map.may_be_sorted);
        // The last key is compared with the next chunk's first, if the part has one.
        const unsigned last = uniform(count - (chunk.first + count == part.first + part.len));
        const Key* const keys =
            static_cast<const Key*>(params.from.keys) + uniform_u64(chunk.first);
        store_aligned(&shared.counts[thread], Counters{});
        map.load_tree(params, uniform(chunk.part), shared.tree);

        bool is_unsorted = false;
        u32 so_far = 0;
        u16* by_tile = params.by_tile + grid.block * params.tiles_per_chunk * HIPPRIM_DIGITS;
        HIPPRIM_NO_UNROLL
        for (unsigned first = 0; first < count; by_tile += HIPPRIM_DIGITS) {
            if (first > 0) by_tile[thread] = u16(so_far);
            const unsigned end = lesser(first + params.tile_len, count);
            block_barrier();
            HIPPRIM_NO_UNROLL
            for (; first < end; first += round) {
                const auto load = [&](unsigned ahead) {
                    Array<Key, Items> own;
                    HIPPRIM_UNROLL
                    for (unsigned i = 0; i < Items; ++i)
                        own[i] = keys[lesser(first + i * max_threads + thread + ahead, last)];
                    return ranks_of(own);
                };
                const auto ranks = load(0);
                if (may_be_sorted) {
                    const auto next = load(1);
                    HIPPRIM_UNROLL
                    for (unsigned i = 0; i < Items; ++i) is_unsorted |= next[i] < ranks[i];
                }
                const auto digits = map.of(ranks, shared.tree);
                const int room = int(end - first - thread);
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < Items; ++i) {
                    if (int(i * max_threads) < room)
                        fetch_increment(&shared.counts[digits[i]][thread % copies]);
                }
            }
            first = end;
            block_barrier();
            const auto counters = load_aligned<Counters>(&shared.counts[thread]);
            so_far = 0;
            HIPPRIM_UNROLL
            for (unsigned copy = 0; copy < copies; ++copy) so_far += counters[copy];
        }

        params.by_chunk[grid.block * HIPPRIM_DIGITS + thread] = so_far;
        if (so_far) fetch_add(&part.counts[thread], u64(so_far));
        if (ballot(is_unsorted) && lane_index() == 0) store_relaxed(&part.is_unsorted, 1);
    }
};

HIPPRIM_END
