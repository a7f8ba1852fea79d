// One block fits the bucket map to a sample of the keys. A misleading sample costs time, not order.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/kernels/sort/counting/buckets.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

template <class Key>
struct MapBuckets {
    using Params = hipprim_count_params;
    using Functor = Nothing;
    using Rank = typename Buckets<Key>::Rank;
    static constexpr unsigned max_threads = HIPPRIM_DIGITS, data_registers = 64;
    static constexpr unsigned items = 16, round_shift = 12, own_cells = HIPPRIM_CELLS / max_threads;
    static_assert(max_threads * items == 1 << round_shift);

    struct Shared {
        u32 in_cell[HIPPRIM_CELLS];
        BlockFold<Rank, max_threads> least, most;
        BlockFold<u32, max_threads> unsorted, before, bend;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition) {
        hipprim_census& census = *params.census;
        const unsigned thread = thread_index();
        census.counts[0][thread] = census.counts[1][thread] = 0;
        for (unsigned i = 0; i < own_cells; ++i) shared.in_cell[i * max_threads + thread] = 0;
        hipprim_bucket_map map{};
        if (const u64 len = length_of(params.length)) {
            map = fit_range(sample(params, len, 0), shared);
            if (Buckets<Key>::is_mapped && map.span >= HIPPRIM_BUCKETS)
                map.is_bent = fit_cells(params, map, len, shared);
        }
        if (thread > 0) return;
        census.map = map;
        census.is_unsorted = !map.may_be_sorted;
        census.has_outlier = census.next_tile[0] = census.next_tile[1] = 0;
    }

    // A key from a hashed place in each of 2^round_shift stretches of the input, in order.
    HIPPRIM_FN static Array<Rank, items> sample(const Params& params, u64 len, unsigned round) {
        const u64 stretch = (len >> round_shift) + 1;
        Array<Key, items> keys;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) {
            const u32 which = thread_index() * items + i;
            const u64 within =
                u64((which + (round << round_shift) + 1) * 0x9e3779b9u) * u32(stretch) >> 32;
            keys[i] = static_cast<const Key*>(
                params.keys_in)[lesser((which * len >> round_shift) + within, len - 1)];
        }
        return Buckets<Key>(params, {}).ranks(keys);
    }

    HIPPRIM_FN static hipprim_bucket_map fit_range(const Array<Rank, items>& ranks,
                                                   Shared& shared) {
        Rank least = ranks[0], most = ranks[0];
        bool falls = false;
        HIPPRIM_UNROLL
        for (unsigned i = 1; i < items; ++i) {
            least = lesser(least, ranks[i]), most = greater(most, ranks[i]);
            // Neighbouring stretches may overlap by a key.
            falls |= i > 1 && ranks[i] < ranks[i - 2];
        }
        least = ~shared.least(Rank(~least), Greater()).of_all;
        most = shared.most(most, Greater()).of_all;
        const bool may_be_sorted = !shared.unsorted(falls, Greater()).of_all;

        // Keys that lie close enough get a bucket each. Either way, the sample missed some at both
        // ends.
        constexpr Rank exact_span = HIPPRIM_BUCKETS - 1;
        const bool is_exact = most - least <= exact_span;
        const Rank margin = is_exact ? (exact_span - (most - least)) / 2 : (most - least) / 256;
        least -= lesser(least, margin);
        if (is_exact)
            return {lesser(least, Rank(~exact_span)),
                    exact_span,
                    8 * sizeof(Rank) - 16,
                    1u << 31,
                    false,
                    may_be_sorted};
        const Rank span = most + lesser(Rank(~most), margin) - least;
        const unsigned shift = 8 * sizeof(Rank) - 1 - highest_bit(span);
        const u64 top = span << shift >> (8 * sizeof(Rank) - 32);
        return {least, span, shift, u32((~u64(0) >> 1) / (top + 1)), false, may_be_sorted};
    }

    // Returns whether the cells are worth looking up.
    HIPPRIM_FN static bool fit_cells(const Params& params, const hipprim_bucket_map& map, u64 len,
                                     Shared& shared) {
        // Only the longest inputs' buckets come close to the size of a tile.
        const unsigned rounds = unsigned(lesser<u64>(len >> 25, 7)) + 1;
        const Buckets<Key> buckets(params, map);
        HIPPRIM_NO_UNROLL
        for (unsigned round = 0; round < rounds; ++round) {
            const auto ranks = sample(params, len, round);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < items; ++i)
                fetch_increment(&shared.in_cell[buckets.position(ranks[i]) >> buckets.cell_shift]);
        }
        block_barrier();

        // A cell that the sample missed counts as a quarter of a key.
        const unsigned first_cell = thread_index() * own_cells;
        const auto weight = [&](unsigned i) { return 4 * shared.in_cell[first_cell + i] + 1; };
        u32 own = 0;
        for (unsigned i = 0; i < own_cells; ++i) own += weight(i);
        const auto weights = shared.before(own, Sum());
        const auto bucket_at = [&](u32 before) {
            return u32(u64(before) * (HIPPRIM_BUCKETS - 1) / weights.of_all);
        };
        u32 before = weights.through_thread - own;
        const u32 bent = bucket_at(before),
                  straight = first_cell * (HIPPRIM_BUCKETS / HIPPRIM_CELLS);
        HIPPRIM_NO_UNROLL
        for (unsigned i = 0; i < own_cells; before += weight(i++))
            params.census->cells[first_cell + i] =
                (bucket_at(before + weight(i)) - bucket_at(before)) << 16 | bucket_at(before);
        // Chance alone seldom bends an even sample by a twentieth.
        return shared.bend(greater(bent, straight) - lesser(bent, straight), Greater()).of_all >
               HIPPRIM_BUCKETS / 20;
    }
};

HIPPRIM_END
