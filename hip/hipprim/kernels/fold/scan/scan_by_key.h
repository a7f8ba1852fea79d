// Scans by key, within offsets or along long rows, in one pass over the data. The output may be the
// values. Each row has tiles and a look-back of its own, so its results do not depend on its place.
#pragma once

#include "hipprim/block/monotone_sum.h"
#include "hipprim/block/segment_heads.h"
#include "hipprim/grid/tile_boundaries.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/offsets_check.h"
#include "hipprim/kernels/fold/scan/abi.h"
#include "hipprim/thread/folding.h"

HIPPRIM_BEGIN

template <class Input, class Output, class Op, unsigned Threads, unsigned Items, Transfer Load,
          Transfer Store, BlockScan Algorithm>
struct ScanByKey {
    using Params = hipprim_scan_params;
    using Source = Reading<Input>;
    using Functor = typename Source::template Functor<OperatorAndInit<Op, Output>>;
    using Shape = RegisterTile<Threads, Items, Load, Store, Algorithm, Output>;
    using Boundaries = TileBoundaries<Shape>;
    using T = typename Folding<Op, Output>::Type;
    static constexpr bool is_monotone = is_float_sum<Op, T>;
    using Scan = ScanFor<Shape, Op, T>;
    static constexpr unsigned value_bytes = 4 * Items * registers_of<T>;
    static constexpr unsigned max_threads = Threads,
                              data_registers = value_bytes / 4 + 8 + Source::registers;

    struct Shared {
        u32 tile;
        typename Scan::Shared scan;
        // Barriers lie between the uses.
        union {
            typename Boundaries::Shared boundaries;
            Exchange<Shape, typename Source::Item, Load> load;
            Exchange<Shape, Output, Store> store;
        };
    };

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        if (grid.block < params.checking_blocks) return check_offsets(reread(params), grid.block);
        scan_tile(params, functor, shared, u32(grid.block) - params.checking_blocks);
    }

    HIPPRIM_FN static void check_offsets(const Params& params, u64 block) {
        const u64 segment = block * Threads + thread_index();
        if (segment >= params.segments.count.most) return;
        u64 ends[2];
        load_indices(params.segments.offsets, ends, [segment](unsigned i) { return segment + i; });
        check_segment(params.faults, params.segments.offsets, segment, ends, params.length.most);
    }

    // Tile ids and the look-back run on across launches, and that carries the prefix over.
    HIPPRIM_FN static void scan_tile(const Params& params, const Functor& functor, Shared& shared,
                                     u32 block_in_launch) {
        const Offsets offsets(params.segments, length_of(params.length));
        const auto exists = [&](u32 number) {
            const RowTile tile(number, params.look_back.tiles);
            return tile.row * params.segments.row_stride + u64(tile.index) * Shape::tile <
                   offsets.len;
        };
        const u32 block = params.blocks_before + block_in_launch;
        if (!exists(block) || has_bad_offsets(params.verdicts)) return;
        const RowTile place(claim_tile(params.look_back, block, shared.tile, exists),
                            params.look_back.tiles);
        const u32 tile = place.index;
        const Stretch row = offsets.given.items ? Stretch{offsets.start, offsets.len}
                                                : row_at(params.segments, place.row, offsets.len);
        const u64 first = u64(tile) * Shape::tile;
        const TileRange range{first, unsigned(lesser<u64>(row.count - first, Shape::tile))};

        // The keys are down to bits before the values take their registers, which lets in twice the
        // blocks to cover the look-back's waits.
        auto heads = load_segment_heads<Shape, value_bytes>(params.keys, range);
        const auto values = Source::items_of(functor, params.values) + row.first;
        Folding<Op, Output> folding{functor};
        auto items =
            widen(block_load<Shape, typename Source::Item>(values, range, shared.load), folding);
        if (offsets.given.items) {
            if (uses_exchange<Load>) block_barrier();
            const Boundaries boundaries(offsets, params.before_tile, tile);
            heads = boundaries.template heads<(Items > 32 ? 4 : 1)>(shared.boundaries);
        }
        heads = with_ends<Shape>(heads, range);
        // Held all through the loads, the parameters would spill.
        const LookBack<T> look_back(reread(params).look_back, place.row);
        if constexpr (is_monotone) {
            Scan::inclusive(items, heads, shared.scan, [&](const Fold<T>& fold, auto note) {
                look_back.exchange_by_level(tile, fold, note);
            });
        } else {
            Scan::inclusive(items, heads, functor.op, shared.scan, [&](const Fold<T>& fold) {
                return look_back.exchange(tile, fold, functor.op);
            });
        }

        if (reread(params).exclusive)
            Scan::make_exclusive(items, recomputed(heads), folding, shared.scan);
        const auto outputs = converted(items, [&](const T& fold) { return folding.output(fold); });
        block_store<Shape, Output>(static_cast<Output*>(reread(params).output) + row.first, range,
                                   outputs, shared.store);
        folding.finish();
    }
};

HIPPRIM_END
