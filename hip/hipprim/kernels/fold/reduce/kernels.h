// Reduces each segment, however long, in one launch. A short segment goes to a group of threads,
// whose size suits it. A long one is cut into pieces, which hand on their folds by a look-back.
#pragma once

#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/grid/offsets_check.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/fold/reduce/group_fold.h"
#include "hipprim/kernels/fold/reduce/reducers.h"

HIPPRIM_BEGIN

template <class Reducer, unsigned Threads, unsigned Items>
struct ReduceSegments {
    using Params = hipprim_reduce_params;
    using Source = typename Reducer::Source;
    using Functor = typename Source::template Functor<typename Reducer::Functor>;
    using Total = typename Reducer::Total;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers = (Items * sizeof(typename Source::Item) + 3) / 4 +
                                               Source::registers + 4 * registers_of<Total>;

    // What a group of threads folds.
    struct Job {
        u64 segment = 0;
        u64 first = 0;
        u32 count = 0;
        // The segment's items before these, and whether none come after them.
        u64 before = 0;
        bool ends_segment = false;
    };

    struct Waiting {
        u64 first;
        u32 count, thread;
    };

    struct Shared {
        GroupFold<Reducer, Threads, Items> fold;
        BlockFold<u32, Threads> tally;
        Waiting waiting[Threads];
        u64 share_ends[2];
        u32 piece;
    };

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        const Reducer reducer{functor};
        const u64 len = length_of(params.length);
        const bool is_piece = grid.block < params.piece_blocks;
        if (params.segments.offsets.items && !is_piece)
            return fold_share(params, functor, shared, grid.block - params.piece_blocks,
                              recomputed(len));

        Job job;
        RowTile piece(is_piece ? u32(grid.block) : 0, params.look_back.tiles);
        if (!is_piece) {
            job = whole_row(params, grid.block, len);
        } else if (piece_exists(params, u32(grid.block), len)) {
            const u32 claimed =
                claim_tile(params.look_back, u32(grid.block), shared.piece,
                           [&](u32 other) { return piece_exists(params, other, len); });
            piece = RowTile(claimed, params.look_back.tiles);
            job = params.segments.offsets.items ? piece_at(params, piece.index, len)
                                                : piece_of_row(params, piece, len);
        } else {
            if (thread_index() == 0 && piece.index == 0 && !params.segments.offsets.items)
                reducer.write(params.output, piece.row, Total{}, true);
            return;
        }

        const auto fold = shared.fold(Source::items_of(functor, params.values) + job.first,
                                      job.count, params.row_shift, reducer);
        Total total = reducer.total_of(fold, job.before);
        const Params& fresh = reread(params);
        if (is_piece) {
            if (wave_index() > 0) return;
            const bool wants_carry = job.ends_segment && job.before > 0;
            const Total carry =
                LookBack<Total>(fresh.look_back, piece.row)
                    .exchange(piece.index, {total, job.before == 0}, reducer, wants_carry);
            if (wants_carry) total = reducer(carry, total);
        }
        if (job.ends_segment && is_first_of_group(fresh.row_shift))
            reducer.write(fresh.output, job.segment, total, job.count == 0);
    }

    HIPPRIM_FN static bool is_first_of_group(unsigned shift) {
        return (thread_index() & ((1 << shift) - 1)) == 0;
    }

    HIPPRIM_FN static Job whole_row(const Params& params, u64 block, u64 len) {
        const u64 row = (block * Threads + thread_index()) >> params.row_shift;
        if (row >= params.segments.count.most) return {};
        const Stretch items = row_at(params.segments, row, len);
        return {row, items.first, u32(items.count), 0, true};
    }

    // With offsets, the whole input counts as one row.
    HIPPRIM_FN static bool piece_exists(const Params& params, u32 number, u64 len) {
        const RowTile piece(number, params.look_back.tiles);
        return number < params.piece_blocks &&
               piece.row * params.segments.row_stride + u64(piece.index) * params.piece_len < len;
    }

    HIPPRIM_FN static Job piece_of_row(const Params& params, RowTile piece, u64 len) {
        const Stretch row = row_at(params.segments, piece.row, len);
        const u64 before = u64(piece.index) * params.piece_len, rest = row.count - before;
        return {piece.row, row.first + before, u32(lesser<u64>(rest, params.piece_len)), before,
                rest <= params.piece_len};
    }

    // Offsets' pieces start at multiples of their length, of which a long segment has at least one.
    // Its first piece also takes the items before that.
    HIPPRIM_FN static Job piece_at(const Params& params, u32 index, u64 len) {
        const u64 position = u64(index) * params.piece_len,
                  segment = segment_around(params.segments, position, len);
        const Stretch items = segment_at(params.segments, segment, len);
        const u64 into = position - items.first;
        if (ballot(items.count <= params.piece_len || into >= items.count)) return {};
        const u64 before = uniform_u64(into < params.piece_len ? 0 : into),
                  end = uniform_u64(lesser(into + params.piece_len, items.count));
        return {segment, items.first + before, u32(end - before), before,
                bool(ballot(end == items.count))};
    }

    // A block's share is an equal part of the items and the offsets together, so that neither long
    // segments nor crowds of empty ones make it slow. Even with bad offsets, the shares cover all.
    HIPPRIM_FN static void fold_share(const Params& params, const Functor& functor, Shared& shared,
                                      u64 block, u64 len) {
        const Reducer reducer{functor};
        const hipprim_indices& offsets = params.segments.offsets;
        HIPPRIM_NO_UNROLL
        for (unsigned end = wave_index(); end < 2; end += Threads / wave_size) {
            const u64 segments = params.segments.count.most, most = params.length.most,
                      limit = (block + end) * params.share;
            const u64 found =
                wave_search(segments, f32(limit) / f32(most + segments), [&](u64 segment) {
                    return lesser(index_at(offsets, segment), most) + segment < limit;
                });
            if (lane_index() == 0) shared.share_ends[end] = found;
        }
        block_barrier();
        HIPPRIM_NO_UNROLL
        for (u64 first = shared.share_ends[0]; ballot(first < shared.share_ends[1]);
             first += Threads) {
            const Params& fresh = reread(params);
            const u64 segment = first + thread_index();
            Stretch own{};
            if (segment < shared.share_ends[1]) {
                u64 ends[2];
                load_indices(fresh.segments.offsets, ends, [&](unsigned i) { return segment + i; });
                check_segment(fresh.faults, fresh.segments.offsets, segment, ends,
                              fresh.length.most);
                own = between_offsets(fresh.segments.offsets, ends, len);
                if (own.count == 0) reducer.write(fresh.output, segment, Total{}, true);
            }
            u32 count = own.count > fresh.piece_len ? 0 : u32(own.count);
            while (fold_shorter_ones(reread(params), functor, shared, first, own.first, count)) {
            }
            block_barrier();
        }
    }

    // Each thread brings a segment, or a count of 0. The threads are shared out equally among
    // those, and any that would take them far longer than most waits for the next call, when the
    // groups are larger. Returns false if there were none.
    HIPPRIM_FN static bool fold_shorter_ones(const Params& params, const Functor& functor,
                                             Shared& shared, u64 first_segment, u64 first,
                                             u32& count) {
        const Reducer reducer{functor};
        constexpr u32 one_segment = 1 << 22;
        static_assert(HIPPRIM_TILES_PER_PIECE * Threads * Threads < one_segment && Threads < 1024);
        const u32 turns = (count + Items - 1) / Items;
        const auto tally = shared.tally(count ? one_segment + turns : 0, Sum());
        const u32 segments = uniform(tally.of_all / one_segment);
        if (segments == 0) return false;
        const unsigned shift = highest_bit(Threads / segments);
        const bool is_taken =
            turns <= 2u << shift || turns * segments <= 2 * (tally.of_all % one_segment);
        if (count)
            shared.waiting[tally.through_thread / one_segment - 1] = {first, is_taken ? count : 0,
                                                                      thread_index()};
        if (is_taken) count = 0;
        block_barrier();

        const unsigned group = thread_index() >> shift;
        Waiting job{};
        if (group < segments) job = shared.waiting[group];
        const auto fold = shared.fold(Source::items_of(functor, params.values) + job.first,
                                      job.count, shift, reducer);
        if (job.count && is_first_of_group(shift))
            reducer.write(params.output, first_segment + job.thread, reducer.total_of(fold, 0),
                          false);
        return true;
    }
};

HIPPRIM_END
