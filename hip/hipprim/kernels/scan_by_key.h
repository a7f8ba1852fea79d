// Scan by key in one pass over the data. The output may be the values.
#pragma once

#include "hipprim/block/scan.h"
#include "hipprim/block/segment_heads.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/grid/ordered_block_id.h"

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
    using Shape = ScanShape<Threads, Items, Load, Store, Algorithm, Output>;
    using Scan = SegmentedScan<Shape, Output>;
    static constexpr unsigned value_bytes = 4 * Items * registers_of<Output>;
    static constexpr unsigned max_threads = Threads, data_registers = value_bytes / 4 + 8;

    struct Shared {
        OrderedBlockId::Shared tile;
        typename Scan::Shared scan;
        // The scan's barriers lie between the two uses.
        union {
            Exchange<Shape, Input, Load> load;
            Exchange<Shape, Output, Store> store;
        };
    };

    // Tile ids and the look-back run on across launches, and that carries the prefix over.
    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition) {
        const Op& op = functor.op;
        const bool is_only_tile = params.tiles == 1;
        const u32 tile = is_only_tile ? 0 : OrderedBlockId{params.next_tile}.claim(shared.tile);
        const u64 first = u64(tile) * Shape::tile;
        const TileRange range{first, unsigned(lesser<u64>(params.len - first, Shape::tile))};

        // The keys are down to bits before the values take their registers, which lets in twice the
        // blocks to cover the look-back's waits.
        const auto heads = load_segment_heads<Shape, value_bytes>(params.keys, range);
        auto items = widen(block_load<Shape, Input>(params.values, range, shared.load));
        Scan::inclusive(items, heads, op, shared.scan, [&](const Fold<Output>& fold) {
            return is_only_tile
                       ? Output()
                       : LookBack<Output>(params.look_back, params.tiles).exchange(tile, fold, op);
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
