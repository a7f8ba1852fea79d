// The top of segments that take a whole block. Those of several pieces take two launches: the first
// finds each piece's candidates, and the second reads those in place of the segment's keys.
#pragma once

#include "hipprim/kernels/sort/top_k/block_top.h"
#include "hipprim/kernels/sort/top_k/take_first.h"

HIPPRIM_BEGIN

template <class Key, class Less, unsigned Threads, unsigned Held, unsigned Items>
struct TopOfLong {
    using Params = hipprim_top_few_params;
    using Functor = Less;
    using Shared = BlockTop<Key, Less, Threads, Items, Held>;
    using Entry = typename Entries<Key, Less>::Entry;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        16 + (Items > Held ? Items * registers_of<Key> : Held * registers_of<Entry>);

    // A segment's pieces count from its start, and the last takes what is left over. Each has a
    // slot for its candidates, which goes by the multiples of the piece's length that lie in the
    // segment. A segment that is too short for two has none.
    struct Pieces {
        u64 first_slot = 0, count = 0;

        HIPPRIM_FN Pieces(const Params& params, const Stretch& segment) {
            if (segment.count < 2 * u64(params.piece_len)) return;
            first_slot = quotient(segment.first + params.piece_len - 1, params.piece_len);
            count = quotient(segment.count, params.piece_len);
        }
    };

    HIPPRIM_FN static void run(const Params& given, const Less& less, Shared& shared,
                               GridPosition grid) {
        // A comparator may need all the scalar registers, so these stay out of them.
        const u64 len = recomputed(length_of(given.top.length)), stride = recomputed(grid.blocks);
        u64 segment = recomputed(grid.block);
        if (given.is_cutting)
            segment = segment_around(given.top.segments, grid.block * given.piece_len, len);
        HIPPRIM_NO_UNROLL
        for (; find_segment(reread(given), len, stride, segment); segment += stride) {
            const Params& params = reread(given);
            const u32 k = u32(params.top.k);
            Stretch own = segment_at(params.top.segments, segment, len);
            own = {uniform_u64(own.first), uniform_u64(own.count)};
            const Pieces pieces(params, own);
            const Key* keys = static_cast<const Key*>(params.top.compared) + own.first;
            u32 count = u32(own.count);
            if (params.is_cutting) {
                const u64 piece = grid.block - pieces.first_slot;
                if (piece >= pieces.count) return;
                keys += piece * params.piece_len;
                count = piece + 1 < pieces.count ? params.piece_len
                                                 : u32(own.count - piece * params.piece_len);
            } else if (pieces.count) {
                keys = static_cast<const Key*>(params.candidates) + pieces.first_slot * k;
                count = u32(pieces.count) * k;
            }

            shared.find(keys, count, k, Entries<Key, Less>(params.top.order, less));
            if (reread(given).is_cutting)
                return write_candidates(reread(given), shared, keys, grid.block);
            write_results(reread(given), shared, segment, len);
            block_barrier();
        }
    }

    // Moves `segment` on by whole strides to one that is long enough. Returns false if there is
    // none.
    HIPPRIM_FN static bool find_segment(const Params& params, u64 len, u64 stride, u64& segment) {
        const hipprim_segments& segments = params.top.segments;
        if (params.is_cutting || params.long_from == 0)
            return ballot(segment < segments.count.most);
        for (; ballot(segment < segments.count.most); segment += stride * wave_size) {
            const u64 own = segment + stride * lane_index();
            if (const LaneMask are_long =
                    ballot(own < segments.count.most &&
                           segment_at(segments, own, len).count >= params.long_from)) {
                segment += stride * lowest_bit(are_long);
                return true;
            }
        }
        return false;
    }

    HIPPRIM_FN static void write_candidates(const Params& params, const Shared& shared,
                                            const Key* keys, u64 slot) {
        HIPPRIM_NO_UNROLL
        for (unsigned rank = thread_index(); rank < params.top.k; rank += Threads) {
            const u64 place = slot * params.top.k + rank;
            params.places[place] = shared.position(rank);
            store_words(params.candidates, place, load_words<Key>(keys, shared.position(rank)));
        }
    }

    HIPPRIM_FN static void write_results(const Params& params, const Shared& shared, u64 segment,
                                         u64 len) {
        const u32 k = u32(params.top.k);
        const Stretch own = segment_at(params.top.segments, segment, len);
        const Pieces pieces(params, own);
        const u32 found = u32(lesser<u64>(own.count, k));
        HIPPRIM_NO_UNROLL
        for (unsigned rank = thread_index(); rank < found; rank += Threads) {
            const u32 position = shared.position(rank);
            u64 index = position;
            // After bad offsets, a slot may hold anything.
            if (pieces.count)
                index = lesser(u64(position / k) * params.piece_len +
                                   params.places[pieces.first_slot * k + position],
                               own.count - 1);
            write_result(params.top, segment * k + rank, own.first, index);
        }
        write_spares(params.top, segment, found + thread_index(), Threads);
    }
};

HIPPRIM_END
