// A merge pass for large inputs: each output tile is merged in shared memory from the pieces of up
// to `Runs` runs, which the partition has marked out.
#pragma once

#include "hipprim/block/merge.h"
#include "hipprim/block/tile_store.h"
#include "hipprim/grid/merge_tiles.h"
#include "hipprim/thread/pipeline_state.h"

HIPPRIM_BEGIN

template <class Key, class Value, class Less, unsigned Threads, unsigned Items, unsigned Runs,
          unsigned Stages>
struct MergePath {
    using Params = hipprim_merge_params;
    using Functor = Less;
    using Tile = SortTile<Key, Value, Threads, Items, Runs>;
    static constexpr unsigned max_threads = Threads, data_registers = Tile::row_registers;

    struct Stage {
        Tile tile;
        TileLoader<Tile> loader;
    };

    struct Shared {
        Stage ring[Stages];
    };

    // With several stages a block takes many tiles, and loads the next while it merges this one.
    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared& shared,
                               GridPosition grid) {
        for (Stage& stage : shared.ring) stage.loader.initialize();
        PipelineState<Stages> loading, merging;
        const auto tile_at = [&](const PipelineState<Stages>& state) {
            return grid.block + state.count * grid.blocks;
        };
        do {
            HIPPRIM_NO_UNROLL
            for (; loading.count < merging.count + Stages && tile_at(loading) < params.pass.tiles;
                 loading.step()) {
                start_loading(params, u32(tile_at(loading)), shared.ring[loading.index]);
            }
            Stage& stage = shared.ring[merging.index];
            stage.loader.finish(merging.phase);
            merge_and_store(params, u32(tile_at(merging)), stage, less);
            merging.step();
        } while (Stages > 1 && tile_at(merging) < params.pass.tiles);
    }

    HIPPRIM_FN static void start_loading(const Params& params, u32 index, Stage& stage) {
        const hipprim_merge_pass& pass = params.pass;
        if (wave_index() == 0) {
            const MergeTile tile(pass, index);
            const unsigned run = lane_index();
            u64 begin = 0, end = 0;
            if (run < pass.runs) {
                const u64* const split = pass.splits + u64(index) * pass.runs + run;
                end = *split;
                if (tile.index_in_group > 0) begin = *(split - pass.runs);
            }
            // Only a comparator that contradicts itself runs backwards, or needs the clamps.
            if (!is_built_in<Less> && end < begin) store_relaxed(params.contradicted, 1);
            const u64 output_start = tile.group_start + tile.start_in_group(pass);
            const u64 group_end = lesser(tile.run_start(pass, pass.runs), params.io.len);
            const u64 room = clamped_rest<u64>(group_end, output_start, pass.tile_len);
            stage.loader.describe(tile.run_start(pass, run) + begin,
                                  unsigned(clamped_rest(end, begin, room)), unsigned(room));
        }
        stage.loader.start(stage.tile, params.io);
    }

    HIPPRIM_FN static void merge_and_store(const Params& params, u32 index, Stage& stage,
                                           const Less& less) {
        const unsigned count = stage.loader.count_before(Runs);
        if (count == 0) return block_barrier();
        auto row = block_merge(stage.tile, stage.loader, params.pass.runs, less);
        const MergeTile tile(params.pass, index);
        store_tile<Less>(stage.tile, row, params.io,
                         tile.group_start + tile.start_in_group(params.pass), count);
    }
};

HIPPRIM_END
