// Scan by key in one pass over the data. The output may be the values.
#pragma once

#include "hipprim/block/scan.h"
#include "hipprim/block/segment_heads.h"
#include "hipprim/grid/length.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/grid/claim_tile.h"
#include "hipprim/kernels/scan_by_key/abi.h"

HIPPRIM_BEGIN

template <class Op, class T>
struct OperatorAndInit {
    Op op;
    T init;

    static OperatorAndInit read(const hipprim_launch& launch) {
        return {FunctorReader<Op>::read(launch), read_argument<T>(launch.extra)};
    }
};

template <class Input, class Output, class Op, unsigned Threads, unsigned Items, Transfer Load,
          Transfer Store, BlockScan Algorithm>
struct ScanByKey {
    using Params = hipprim_scan_params;
    using Functor = OperatorAndInit<Op, Output>;
    using Shape = RegisterTile<Threads, Items, Load, Store, Algorithm, Output>;
    using Scan = SegmentedScan<Shape, Output>;
    static constexpr unsigned value_bytes = 4 * Items * registers_of<Output>;
    static constexpr unsigned max_threads = Threads, data_registers = value_bytes / 4 + 8;

    struct Shared {
        u32 tile;
        typename Scan::Shared scan;
        // The scan's barriers lie between the two uses.
        union {
            Exchange<Shape, Input, Load> load;
            Exchange<Shape, Output, Store> store;
        };
    };

    // Tile ids and the look-back run on across launches, and that carries the prefix over.
    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        const u64 len = length_of(params.length);
        if ((params.blocks_before + grid.block) * Shape::tile >= len) return;
        const Op& op = functor.op;
        const u32 tile = claim_tile(params.look_back, shared.tile);
        const u64 first = u64(tile) * Shape::tile;
        const TileRange range{first, unsigned(lesser<u64>(len - first, Shape::tile))};

        // The keys are down to bits before the values take their registers, which lets in twice the
        // blocks to cover the look-back's waits.
        const auto heads = load_segment_heads<Shape, value_bytes>(params.keys, range);
        auto items = widen(block_load<Shape, Input>(params.values, range, shared.load));
        Scan::inclusive(items, heads, op, shared.scan, [&](const Fold<Output>& fold) {
            return LookBack<Output>(params.look_back).exchange(tile, fold, op);
        });
        if (params.exclusive)
            Scan::make_exclusive(items, recomputed(heads), functor.init, op, shared.scan);
        block_store<Shape, Output>(params.output, range, items, shared.store);
    }

    HIPPRIM_FN static auto widen(const typename Shape::template Rows<Input>& values) {
        typename Shape::template Rows<Output> items;
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Shape::run; ++i)
                items[row][i] = static_cast<Output>(values[row][i]);
        }
        return items;
    }
};

HIPPRIM_END
