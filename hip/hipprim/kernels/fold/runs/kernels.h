// Reduces each run of keys in one pass: a scan by key, of which only the results before heads are
// kept. The input's end counts as one more head.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/block/move_listed.h"
#include "hipprim/block/scan.h"
#include "hipprim/block/segment_heads.h"
#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/length.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/kernels/fold/runs/abi.h"
#include "hipprim/thread/folding.h"

HIPPRIM_BEGIN

// What tiles hand on: their heads, and the fold from the last. The count is in halves, so that a
// narrow fold needs no padding.
template <class T>
struct RunsSoFar {
    u32 low, high;
    T fold;

    HIPPRIM_FN u64 heads() const { return u64(high) << 32 | low; }

    template <class Op>
    HIPPRIM_FN RunsSoFar then(const RunsSoFar& later, const Op& op) const {
        const u64 both = heads() + later.heads();
        RunsSoFar joined{u32(both), u32(both >> 32), later.fold};
        if (later.heads() == 0) joined.fold = op(fold, later.fold);
        return joined;
    }
};

template <class Input, class Output, class Op, unsigned Threads, unsigned Items>
struct ReduceRuns {
    using Params = hipprim_reduce_runs_params;
    using Source = Reading<Input>;
    using Functor = typename Source::template Functor<OperatorAndInit<Op, Output>>;
    using T = typename Folding<Op, Output>::Type;
    using Shape = RegisterTile<Threads, Items, Transfer::vectorize, Transfer::vectorize,
                               BlockScan::warp_scan, Output>;
    using Scan = SegmentedScan<Shape, T>;
    static constexpr unsigned value_bytes = 4 * Items * registers_of<T>;
    static constexpr unsigned max_threads = Threads,
                              data_registers = value_bytes / 2 + 8 + Source::registers;

    struct Shared {
        typename Scan::Shared scan;
        BlockFold<u32, Threads> heads;
        u32 tile;
        u64 heads_before;
        // Each wave lists the positions of its heads, and the results of one row at a time.
        u16 positions[Shape::tile];
        Output results[Threads * Shape::run];
    };

    // Makes `Scan::make_exclusive` only move the results on.
    struct Unchanged {
        HIPPRIM_FN T init() const { return T(); }
        HIPPRIM_FN T after_init(const T& fold) const { return fold; }
    };

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        const u64 len = length_of(params.length);
        const auto exists = [len](u32 tile) { return u64(tile) * Shape::tile <= len; };
        if (!exists(u32(grid.block))) return;
        const u32 tile = claim_tile(params.look_back, u32(grid.block), shared.tile, exists);
        const u64 first = u64(tile) * Shape::tile;
        const TileRange range{first, unsigned(lesser<u64>(len - first, Shape::tile))};

        const u32 starts =
            with_ends<Shape>(load_segment_heads<Shape, value_bytes>(params.heads, range), range);
        Folding<Op, Output> folding{functor};
        const auto values = Source::items_of(functor, params.values) + first;
        auto items = widen(load_runs<Shape, Shape::rows, true>(values, range.count, 0), folding);

        const u32 heads = starts & ~bits_from<Shape>(range.count + 1);
        const u32 own = count_bits(heads);
        const auto counts = shared.heads(own, Sum());
        const u32 in_tile = uniform(counts.of_all),
                  before_wave = broadcast(counts.through_thread - own, 0);
        const auto carry_into_tile = [&](const Fold<T>& fold) {
            using Carry = RunsSoFar<T>;
            const Carry before =
                LookBack<Carry>(reread(params).look_back)
                    .exchange(
                        tile, {{in_tile, 0, fold.value}, tile == 0},
                        [&](const Carry& a, const Carry& b) { return a.then(b, functor.op); },
                        in_tile > 0);
            if (lane_index() == 0) shared.heads_before = tile ? before.heads() : 0;
            return before.fold;
        };
        Scan::inclusive(items, starts, functor.op, shared.scan, carry_into_tile, in_tile > 0);
        if (in_tile == 0) return;
        Unchanged unchanged;
        Scan::make_exclusive(items, 0, unchanged, shared.scan);

        const Params& fresh = reread(params);
        const u64 before = uniform_u64(shared.heads_before), place = before + before_wave;
        const unsigned listed = write_folds(fresh, items, heads, place, folding, shared);
        const bool has_end = range.count - Shape::wave_start() < wave_size * Items;
        const u16* const positions = shared.positions + Shape::wave_start();
        move_listed<wave_size, 4>(fresh.keys, first, listed - has_end, place,
                                  [positions](unsigned rank) { return positions[rank]; });
        folding.finish();
        if (range.count < Shape::tile && thread_index() == 0) {
            const u64 runs = before + in_tile - 1;
            store_index(fresh.count, 0, runs);
            if (fresh.faults.claim && runs > fresh.keys.room)
                report(fresh.faults, {HIPPRIM_SHORT_OUTPUT, 0, runs, fresh.keys.room});
        }
    }

    // Each head ends the run before it. `place` is the number of the wave's first head. Returns how
    // many the wave has.
    HIPPRIM_FN static unsigned write_folds(const Params& params,
                                           const typename Shape::template Rows<T>& folds, u32 heads,
                                           u64 place, Folding<Op, Output>& folding,
                                           Shared& shared) {
        Output* const results = shared.results + wave_index() * Shape::row_pitch;
        u16* const positions = shared.positions + Shape::wave_start();
        unsigned listed = 0;
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const u32 own = heads >> row * Shape::run & ((1 << Shape::run) - 1);
            const unsigned through_lane = wave_scan(count_bits(own), lane_index(), Sum()),
                           in_row = broadcast(through_lane, wave_size - 1);
            unsigned rank = through_lane - count_bits(own);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Shape::run; ++i) {
                if (!(own >> i & 1)) continue;
                results[rank] = folding.output(folds[row][i]);
                positions[listed + rank++] = u16(Shape::run_start(row) + i);
            }
            wave_barrier();
            HIPPRIM_NO_UNROLL
            for (unsigned i = lane_index(); i < in_row; i += wave_size) {
                if (const u64 run = place + listed + i - 1; run < params.keys.room)
                    static_cast<Output*>(params.folds)[run] = results[i];
            }
            wave_barrier();
            listed += in_row;
        }
        return listed;
    }
};

HIPPRIM_END
