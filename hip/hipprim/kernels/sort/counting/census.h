// Counts the buckets' digits, decides what is worth doing, and afterwards finds the buckets.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/grid/map.h"
#include "hipprim/kernels/sort/counting/buckets.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

// Blocks stride over the keys, and each sees fewer than 2^32.
template <class Key, unsigned Items>
struct CountDigits {
    using Params = hipprim_count_params;
    using Functor = Nothing;
    static constexpr unsigned max_threads = HIPPRIM_DIGITS, items = Items,
                              tile = max_threads * items;
    static constexpr unsigned data_registers = items * registers_of<Key>;

    struct Shared {
        u32 counts[2][HIPPRIM_DIGITS];
        u32 cells[Buckets<Key>::is_mapped ? HIPPRIM_CELLS : 1];
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        hipprim_census& census = *params.census;
        const unsigned thread = thread_index();
        for (u64 word = grid.block * max_threads + thread; word < params.look_back_words;
             word += grid.blocks * max_threads)
            params.look_back[word] = 0;
        const Buckets<Key> buckets(params, census.map);
        const bool may_be_sorted = uniform(census.map.may_be_sorted);
        shared.counts[0][thread] = shared.counts[1][thread] = 0;
        buckets.template load_cells<max_threads>(census, shared.cells);
        block_barrier();

        const u64 len = length_of(params.length);
        bool is_unsorted = false, has_outlier = false;
        HIPPRIM_NO_UNROLL
        for (u64 first = grid.block * tile; first < len; first += grid.blocks * tile) {
            const Key* const keys = static_cast<const Key*>(params.keys_in) + first;
            const unsigned last = unsigned(lesser<u64>(len - first - 1, tile));
            const auto load = [&](unsigned ahead) {
                Array<Key, items> own;
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < items; ++i)
                    own[i] = keys[lesser(i * max_threads + thread + ahead, last)];
                return buckets.ranks(own);
            };
            const auto ranks = load(0);
            if (may_be_sorted) {
                const auto next = load(1);
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < items; ++i) is_unsorted |= next[i] < ranks[i];
            }
            const auto found = buckets.of(ranks, shared.cells);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < items; ++i) {
                has_outlier |= buckets.is_outlier(ranks[i]);
                if (i * max_threads + thread > last) continue;
                fetch_increment(&shared.counts[0][found[i] % HIPPRIM_DIGITS]);
                if (sizeof(Key) > 1) fetch_increment(&shared.counts[1][found[i] / HIPPRIM_DIGITS]);
            }
        }
        block_barrier();
        for (unsigned digit = 0; digit < 2; ++digit) {
            if (const u64 count = shared.counts[digit][thread])
                fetch_add(&census.counts[digit][thread], count);
        }
        if (ballot(is_unsorted) && lane_index() == 0) store_relaxed(&census.is_unsorted, 1);
        if (ballot(has_outlier) && lane_index() == 0) store_relaxed(&census.has_outlier, 1);
    }
};

// One block, with a thread for each digit.
struct ChoosePasses {
    using Params = hipprim_count_params;
    using Functor = Nothing;
    static constexpr unsigned max_threads = HIPPRIM_DIGITS, data_registers = 0;

    struct Shared {
        BlockFold<u64, max_threads> low, high, crowded;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition) {
        hipprim_census& census = *params.census;
        const unsigned digit = thread_index();
        const u64 len = length_of(params.length), low = census.counts[0][digit],
                  high = census.counts[1][digit];
        census.counts[0][digit] = shared.low(low, Sum()).through_thread - low;
        census.counts[1][digit] = shared.high(high, Sum()).through_thread - high;
        // The keys beyond twice a digit's fair share.
        const u64 crowded =
            shared.crowded(high - lesser(high, len / (HIPPRIM_DIGITS / 2) + 1), Sum()).of_all;
        if (digit > 0) return;

        const bool is_exact =
            params.key_bytes <= 2 || (census.map.span < HIPPRIM_BUCKETS && !census.has_outlier);
        // If most keys would be left in huge buckets, the merge passes may as well do it all.
        const bool is_worth_counting = is_exact || crowded < len / 2;
        census.counted_len = census.is_unsorted && is_worth_counting ? len : 0;
        census.segments = !census.is_unsorted || is_exact ? 0
                          : is_worth_counting             ? HIPPRIM_BUCKETS
                                                          : 1;
    }
};

// A thread for each boundary between buckets.
template <class Key>
struct FindBuckets : Untiled {
    using Params = hipprim_count_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const hipprim_census& census = *params.census;
        const u64 boundary = grid.block * max_threads + thread_index(),
                  len = length_of(params.length);
        if (boundary > census.segments) return;
        const Buckets<Key> buckets(params, census.map);
        u64 before = boundary == census.segments ? len : 0;
        if (boundary > 0 && boundary < census.segments) {
            // The counts of the high digit have narrowed it down.
            const unsigned high = unsigned(boundary / HIPPRIM_DIGITS);
            const u64 end = high + 1 < HIPPRIM_DIGITS ? census.counts[1][high + 1] : len;
            before = census.counts[1][high];
            for (u64 step = u64(1) << highest_bit((end - before) | 1); step; step /= 2) {
                if (before + step > end) continue;
                const Array<Key, 1> key{
                    {static_cast<const Key*>(params.keys_in)[before + step - 1]}};
                if (buckets.of(buckets.ranks(key), census.cells)[0] < boundary) before += step;
            }
        }
        params.offsets[boundary] = before;
    }
};

HIPPRIM_END
