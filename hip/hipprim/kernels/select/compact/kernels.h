// Moves the marked items together. A tile waits for its place holding only bits, and reads its
// items afterwards, so one kernel serves the flags and keys of every type.
#pragma once

#include "hipprim/block/marked_positions.h"
#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/length.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/kernels/select/compact/abi.h"
#include "hipprim/kernels/select/compact/marks.h"

HIPPRIM_BEGIN

// The marks so far, and where the last lies.
struct Tally {
    u64 marks, last;

    struct Join {
        HIPPRIM_FN Tally operator()(Tally a, Tally b) const {
            return {a.marks + b.marks, greater(a.last, b.last)};
        }
    };
};

template <class Marks, unsigned Threads, unsigned Items>
struct Compact {
    using Params = hipprim_compact_params;
    using Functor = typename Marks::Functor;
    using Shape = RegisterTile<Threads, Items, Transfer::vectorize, Transfer::vectorize,
                               BlockScan::warp_scan, u8>;
    using Positions = MarkedPositions<Shape>;
    static constexpr unsigned max_threads = Threads, data_registers = Items + Marks::registers;

    struct Shared {
        Tally before;
        u32 tile;
        Positions positions;
    };

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        constexpr bool has_runs = Marks::may_start_runs;
        const u64 len = length_of(params.length);
        if (has_runs && params.pads_starts) pad_beyond_items(params, len, grid);
        const auto exists = [len](u32 tile) { return u64(tile) * Shape::tile <= len; };
        if (!exists(u32(grid.block))) return;
        const u32 tile = claim_tile(params.look_back, u32(grid.block), shared.tile, exists);
        const u64 first = u64(tile) * Shape::tile;
        const TileRange range{first, unsigned(lesser<u64>(len - first, Shape::tile))};

        u32 marks = Marks::template load<Shape>(params, functor, range);
        if (first == 0 && thread_index() == 0) marks |= params.marks_first;
        Positions& positions = shared.positions;
        positions.record(marks, range.count);
        block_barrier();

        const unsigned marked = uniform(positions.total());
        const bool is_last = range.count < Shape::tile, moves_all = params.others_from.items;
        const bool may_pad =
            has_runs && params.pads_starts && len - first - range.count < params.moved.room;
        const bool has_ids = has_runs && params.ids.items;
        const bool has_output =
            (marked && params.moved.room) || is_last || moves_all || may_pad || has_ids;
        if (wave_index() == 0) {
            const Fold<Tally> own{{marked, marked ? first + positions.last() : 0}, tile == 0};
            const Tally before =
                LookBack<Tally>(params.look_back).exchange(tile, own, Tally::Join(), has_output);
            if (lane_index() == 0) shared.before = choose(tile == 0, Tally(), before);
        }
        if (!has_output) return;
        if (has_ids)
            positions.count_marks();
        else
            positions.list(range.count, moves_all);
        block_barrier();

        const Tally before = shared.before;
        if (has_ids) return number_items(params.ids, positions, range, before.marks);
        // Held all through the look-back, the outputs' parameters would spill.
        const Params& fresh = reread(params);
        if (fresh.moved.output) move_items(fresh, functor, positions, range, marked, before.marks);
        if (fresh.starts.items || (has_runs && fresh.lengths.items))
            describe_runs(fresh, positions, range, before);
        if (may_pad) pad_for_unmarked(fresh, len, first - before.marks, range.count - marked);
        if (is_last && thread_index() == 0) finish(fresh, before.marks + marked);
    }

    HIPPRIM_FN static void finish(const Params& params, u64 marks) {
        if (params.count.items) store_index(params.count, 0, marks);
        const u64 results = marks + params.has_starts;
        if (params.faults.claim && results > params.moved.room)
            report(params.faults, {HIPPRIM_SHORT_OUTPUT, 0, results, params.moved.room});
    }

    // No tile knows where the spare starts begin. But up to place `len` there is one for each item
    // that is not marked, so each tile fills its share of them, counting down from there.
    HIPPRIM_FN static void pad_for_unmarked(const Params& params, u64 len, u64 before,
                                            unsigned count) {
        HIPPRIM_NO_UNROLL
        for (unsigned done = thread_index(); done < count; done += Threads) {
            const u64 place = len - before - done;
            if (place < params.moved.room) store_index(params.starts, place, len);
        }
    }

    HIPPRIM_FN static void pad_beyond_items(const Params& params, u64 len, GridPosition grid) {
        HIPPRIM_NO_UNROLL
        for (u64 place = len + 1 + grid.block * Threads + thread_index(); place < params.moved.room;
             place += grid.blocks * Threads)
            store_index(params.starts, place, len);
    }

    HIPPRIM_FN static void move_items(const Params& params, const Functor& functor,
                                      const Positions& positions, TileRange range, unsigned marked,
                                      u64 marks_before) {
        unsigned first = 0, count = marked;
        u64 place = marks_before;
        HIPPRIM_NO_UNROLL
        for (bool has_others = params.others_from.items;; has_others = false) {
            Marks::template move<Threads>(params.moved, functor, range.first, count, place,
                                          [&](unsigned rank) { return positions[first + rank]; });
            if (!has_others) return;
            first = marked, count = range.count - marked;
            place = index_at(params.others_from, 0) + range.first - marks_before;
        }
    }

    // In the last tile, the input's end counts as one more mark.
    HIPPRIM_FN static void describe_runs(const Params& params, const Positions& positions,
                                         TileRange range, Tally before) {
        const unsigned marked = positions.total(), ends = marked + (range.count < Shape::tile);
        const auto start_of = [&](unsigned rank) {
            return range.first + (rank < marked ? positions[rank] : range.count);
        };
        constexpr unsigned batch = 4;
        HIPPRIM_NO_UNROLL
        for (unsigned first = thread_index(); first < ends; first += batch * Threads) {
            u64 starts[batch], earlier[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                const unsigned rank = first + i * Threads;
                starts[i] = start_of(rank), earlier[i] = rank ? start_of(rank - 1) : before.last;
            }
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                const u64 run = before.marks + first + i * Threads;
                if (first + i * Threads >= ends) continue;
                if (params.starts.items && run < params.moved.room &&
                    (params.has_starts || first + i * Threads < marked))
                    store_index(params.starts, run, starts[i]);
                if (Marks::may_start_runs && params.lengths.items && run - 1 < params.moved.room)
                    store_index(params.lengths, run - 1, starts[i] - earlier[i]);
            }
        }
    }

    HIPPRIM_FN static void number_items(const hipprim_indices& ids, const Positions& positions,
                                        TileRange range, u64 marks_before) {
        HIPPRIM_NO_UNROLL
        for (unsigned position = thread_index(); position < range.count; position += Threads)
            store_index(ids, range.first + position,
                        marks_before + positions.marks_through(position) - 1);
    }
};

HIPPRIM_END
