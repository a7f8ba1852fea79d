// Reduces each segment, however long, in one pass: a segmented scan, of which only the results
// before boundaries are kept. A tile with no boundary hands on its fold, and waits for nobody.
#pragma once

#include "hipprim/block/scan.h"
#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/grid/tile_boundaries.h"
#include "hipprim/grid/tile_runs.h"
#include "hipprim/kernels/fold/reduce/abi.h"
#include "hipprim/thread/folding.h"

HIPPRIM_BEGIN

template <class Input, class Output, class Op, unsigned Threads, unsigned Items>
struct ReduceSegments {
    using Params = hipprim_reduce_params;
    using Functor = OperatorAndInit<Op, Output>;
    using T = typename Folding<Op, Output>::Type;
    using Shape = RegisterTile<Threads, Items, Transfer::vectorize, Transfer::vectorize,
                               BlockScan::warp_scan, Output>;
    using Boundaries = TileBoundaries<Shape>;
    using Scan = SegmentedScan<Shape, T>;
    static constexpr unsigned max_threads = Threads, data_registers = Items * registers_of<T> + 8;

    struct Shared {
        u32 tile;
        typename Scan::Shared scan;
        T carry;
        // The scan's barriers lie between the two uses.
        union {
            typename Boundaries::Shared boundaries;
            alignas(alignof(T) > 16 ? alignof(T) : 16) T folds[Shape::tile];
        };
    };

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        const Op& op = functor.op;
        const Segments segments(params.segments, length_of(params.length));
        Output* const output = static_cast<Output*>(params.output);
        if (params.length.count.items && params.segments.row_len)
            fill_rows_beyond_count(segments, grid.block * Shape::tile, output, functor.init);
        if (grid.block * Shape::tile > segments.len) return;
        const u32 tile = claim_tile(params.look_back, shared.tile);
        const u64 first = u64(tile) * Shape::tile;
        const TileRange range{first, unsigned(lesser<u64>(segments.len - first, Shape::tile))};

        const Input* const values =
            static_cast<const Input*>(params.values) + segments.start + first;
        Folding<Op, Output> folding{functor};
        auto items = widen(load_runs<Shape, Shape::rows, true>(values, range.count, 0), folding);
        const Boundaries boundaries(segments, tile);
        const auto runs = [&] { return TileRuns<Shape>(params.runs, range); };
        const auto heads = with_ends<Shape>(
            params.runs ? runs().heads() : boundaries.template heads<2>(shared.boundaries), range);
        const bool has_output = !(params.runs ? runs().are_none() : boundaries.are_none());
        const auto carry_into_tile = [&](const Fold<T>& fold) {
            const T carry = LookBack<T>(params.look_back).exchange(tile, fold, op, has_output);
            if (lane_index() == 0) shared.carry = carry;
            return carry;
        };
        Scan::inclusive(items, heads, op, shared.scan, carry_into_tile, has_output);
        if (!has_output) return;

        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row)
            store_aligned(shared.folds + Shape::run_start(row), items[row]);
        block_barrier();
        const auto fold_before = [&](unsigned position) {
            return *(position ? shared.folds + position - 1 : &shared.carry);
        };
        if (params.runs) {
            runs().for_each([&](u64 run, unsigned position) {
                if (run - 1 < params.room) output[run - 1] = folding.output(fold_before(position));
            });
            return folding.finish();
        }
        // The launch before has written the outputs of empty segments that come from offsets.
        boundaries.template for_each<(sizeof(T) <= 8 ? 4 : 1)>([&](u64 boundary,
                                                                   unsigned position) {
            if (boundary > 0)
                output[boundary - 1] = folding.output(folding.after_init(fold_before(position)));
        });
        folding.finish();
        if (segments.len == 0 && thread_index() == 0 && segments.are_one())
            output[0] = functor.init;
    }

    // Each block takes the rows that start in its tile of the full length.
    HIPPRIM_FN static void fill_rows_beyond_count(const Segments& segments, u64 first,
                                                  Output* output, const Output& init) {
        const u64 row_len = segments.given.row_len, end = first + Shape::tile;
        if (end <= segments.len) return;
        const u64 first_row = greater((first + row_len - 1) / row_len, segments.count);
        HIPPRIM_NO_UNROLL
        for (u64 row = first_row + thread_index();
             row < segments.given.count.most && row * row_len < end; row += Threads)
            output[row] = init;
    }
};

HIPPRIM_END
