// Reduces each segment, however long, in one pass: a segmented scan, of which only the results
// before boundaries are kept. A tile with no boundary hands on its fold, and waits for nobody.
#pragma once

#include "hipprim/block/scan.h"
#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/grid/tile_boundaries.h"
#include "hipprim/grid/tile_runs.h"
#include "hipprim/kernels/reduce/abi.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

template <class Input, class Output, class Op, unsigned Threads, unsigned Items>
struct ReduceSegments {
    using Params = hipprim_reduce_params;
    using Functor = OperatorAndInit<Op, Output>;
    using Shape = RegisterTile<Threads, Items, Transfer::vectorize, Transfer::vectorize,
                               BlockScan::warp_scan, Output>;
    using Boundaries = TileBoundaries<Shape, 1>;
    using Scan = SegmentedScan<Shape, Output>;
    static constexpr unsigned max_threads = Threads,
                              data_registers = Items * registers_of<Output> + 8;

    struct Shared {
        u32 tile;
        typename Scan::Shared scan;
        Output carry;
        // The scan's barriers lie between the two uses.
        union {
            typename Boundaries::Shared boundaries;
            alignas(alignof(Output) > 16 ? alignof(Output) : 16) Output folds[Shape::tile];
        };
    };

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        const Op& op = functor.op;
        const Segments segments(params.segments, length_of(params.length));
        if (grid.block * Shape::tile > segments.len) return;
        const u32 tile = claim_tile(params.look_back, shared.tile);
        const u64 first = u64(tile) * Shape::tile;
        const TileRange range{first, unsigned(lesser<u64>(segments.len - first, Shape::tile))};

        const Input* const values =
            static_cast<const Input*>(params.values) + segments.start + first;
        auto items = widen<Output>(load_runs<Shape, Shape::rows, true>(values, range.count, 0));
        const Boundaries boundaries(segments, tile);
        const auto runs = [&] { return TileRuns<Shape>(params.runs, range); };
        const auto heads = with_ends<Shape>(
            params.runs ? runs().heads() : boundaries.heads(shared.boundaries), range);
        const bool has_output = !(params.runs ? runs().are_none() : boundaries.are_none());
        const auto carry_into_tile = [&](const Fold<Output>& fold) {
            const Output carry =
                LookBack<Output>(params.look_back).exchange(tile, fold, op, has_output);
            if (lane_index() == 0) shared.carry = carry;
            return carry;
        };
        Scan::inclusive(items, heads, op, shared.scan, carry_into_tile, has_output);
        if (!has_output) return;

        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row)
            store_aligned(shared.folds + Shape::run_start(row), items[row]);
        block_barrier();
        Output* const output = static_cast<Output*>(params.output);
        const auto fold_before = [&](unsigned position) {
            return *(position ? shared.folds + position - 1 : &shared.carry);
        };
        if (params.runs) {
            return runs().for_each([&](u64 run, unsigned position) {
                if (run - 1 < params.room) output[run - 1] = fold_before(position);
            });
        }
        boundaries.for_each([&](u64 boundary, unsigned position, bool is_empty) {
            if (boundary == 0) return;
            Output result = functor.init;
            if (!is_empty) result = op(functor.init, fold_before(position));
            output[boundary - 1] = result;
        });
    }
};

HIPPRIM_END
