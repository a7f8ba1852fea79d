// Writes each item's segment. A block counts the segments that end at each of its items, and adds
// those counts up.
#pragma once

#include "hipprim/grid/offsets_check.h"
#include "hipprim/grid/segments.h"
#include "hipprim/grid/shares.h"
#include "hipprim/kernels/map/expand/abi.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

// An odd number of `Items` spreads the threads over the banks.
template <unsigned Threads, unsigned Items>
struct Expand {
    using Params = hipprim_expand_params;
    using Functor = Nothing;
    static constexpr unsigned max_threads = Threads, tile = Threads * Items, data_registers = Items;

    struct Shared {
        Share<1, Threads> share;
        BlockFold<u32, Threads> before;
        u32 ended[tile];
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const hipprim_indices& offsets = params.segments.offsets;
        const u64 len = length_of(params.length);
        if (!offsets.items) return expand_rows(params, grid.block * tile, len);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) shared.ended[i * Threads + thread_index()] = 0;
        shared.share.find(offsets, params.segments.count.most, len, grid.block, tile);
        const u64 first_segment = shared.share.first_segment(), last = shared.share.last_segment(),
                  first = shared.share.first_item();
        const u32 count = shared.share.items(tile);
        HIPPRIM_NO_UNROLL
        for (u64 segment = first_segment + thread_index(); segment <= last; segment += Threads) {
            u64 ends[2];
            load_indices(offsets, ends, [segment](unsigned end) { return segment + end; });
            check_segment(params.faults, offsets, segment, ends, params.length.most);
            if (segment < last && ends[1] - first < count)
                fetch_increment(&shared.ended[ends[1] - first]);
        }
        block_barrier();

        u32* const own = shared.ended + thread_index() * Items;
        u32 through[Items];
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) through[i] = own[i] + (i ? through[i - 1] : 0);
        const u32 before =
            shared.before(through[Items - 1], Sum()).through_thread - through[Items - 1];
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) own[i] = before + through[i];
        block_barrier();

        const auto position = [](unsigned i) { return i * Threads + thread_index(); };
        const auto segment_of = [&](unsigned i) {
            return first_segment + shared.ended[position(i)];
        };
        store_indices(params.numbers, first, count, segment_of);
        if (!params.ranks.items) return;
        u64 starts[Items];
        load_indices(offsets, starts, segment_of);
        store_indices(params.ranks, first, count,
                      [&](unsigned i) { return first + position(i) - starts[i]; });
    }

    template <class IndexAt>
    HIPPRIM_FN static void store_indices(const hipprim_indices& indices, u64 first, u32 count,
                                         IndexAt index_at) {
        const auto store = [&](auto* output) {
            const int room = recomputed(int(count - thread_index()));
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Items; ++i) {
                if (int(i * Threads) < room)
                    (output + first + thread_index())[i * Threads] = index_at(i);
            }
        };
        void* const items = const_cast<void*>(indices.items);
        indices.bytes == 8 ? store(static_cast<u64*>(items)) : store(static_cast<u32*>(items));
    }

    HIPPRIM_FN static void expand_rows(const Params& params, u64 first, u64 len) {
        HIPPRIM_NO_UNROLL
        for (u64 item = first + thread_index(); item < lesser(first + tile, len); item += Threads) {
            const u64 row = quotient(item, params.segments.row_stride),
                      rank = item - row * params.segments.row_stride;
            if (rank >= params.segments.row_len) continue;
            store_index(params.numbers, item, row);
            if (params.ranks.items) store_index(params.ranks, item, rank);
        }
    }
};

HIPPRIM_END
