// A merge pass for large inputs: each output tile is merged in shared memory from the pieces of up
// to `Runs` runs, which FindSplits has marked out.
#pragma once

#include "hipprim/block/merge.h"
#include "hipprim/block/tile_load.h"
#include "hipprim/kernels/sort/merging/merge_tiles.h"
#include "hipprim/kernels/sort/merging/step.h"
#include "hipprim/thread/pipeline_state.h"

HIPPRIM_BEGIN

template <class Key, class Value, class Less, unsigned Threads, unsigned Items, unsigned Runs,
          unsigned Stages>
struct MergePath {
    using Params = hipprim_merge_params;
    using Functor = Less;
    using Tile = SharedTile<Key, Value, Threads, Items, Runs>;

    // Bulk copies need a tile for each stage. Without them the one stage ahead waits in registers.
    static constexpr unsigned stages = has_bulk_copy || Stages == 1 ? Stages : 2;
    static constexpr unsigned tiles = may_have_bulk_copy ? Stages : 1;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers = Tile::row_registers * (tiles < Stages ? 2 : 1);

    struct Shared {
        Tile ring[tiles];
        Arrival<Tile> arrivals[Stages];
    };

    // What this lane's run gives to a tile.
    struct Split {
        u64 begin, end;
    };

    // With several stages a block takes many tiles, and loads the next while it merges this one.
    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared& shared,
                               GridPosition grid) {
        const SortStep step(params.io);
        const u32 end_tile = tiles_in_use(params.pass, step);
        if (step.is_idle() || grid.block >= end_tile) return;
        for (Arrival<Tile>& arrival : shared.arrivals) arrival.initialize();
        TileLoad<Tile> load(params.io.keys_in, params.io.values_in, step.len);
        PipelineState<stages> loading, merging;
        const auto tile_at = [&](const PipelineState<stages>& state) {
            return u32(lesser<u64>(grid.block + state.count * grid.blocks, end_tile));
        };
        Split split = read_split(params.pass, tile_at(loading), end_tile);
        // Held all through the loop, the parameters would spill.
        const auto fresh = [&]() -> const Params& { return stages > 1 ? reread(params) : params; };
        const auto describe_next = [&] {
            describe(fresh(), step.len, tile_at(loading), split, load.lead,
                     shared.arrivals[loading.index].pieces);
            // Only one wave has used it, so the others would wait among the tile's loads.
            await_load(split.begin);
            await_load(split.end);
        };
        const auto start_next = [&] {
            load.start(shared.ring[loading.index % tiles], shared.arrivals[loading.index]);
            loading.step();
            if (stages > 1) split = read_split(fresh().pass, tile_at(loading), end_tile);
        };

        HIPPRIM_NO_UNROLL
        for (unsigned ahead = 0; ahead < greater(stages - 1, 1u); ++ahead) {
            describe_next();
            block_barrier();
            start_next();
        }
        for (;;) {
            Tile& tile = shared.ring[merging.index % tiles];
            Arrival<Tile>& arrival = shared.arrivals[merging.index];
            if (stages > 1) describe_next();
            load.finish(tile, arrival, merging.phase);
            block_barrier();
            if (stages > 1) start_next();
            merge_and_store(fresh(), step.len, tile_at(merging), tile, arrival.pieces, less);
            merging.step();
            if (stages == 1 || tile_at(merging) == end_tile) return;
            block_barrier();
        }
    }

    // A tile past the last is empty.
    HIPPRIM_FN static Split read_split(const hipprim_merge_pass& pass, u32 index, u32 end_tile) {
        if (thread_index() >= pass.runs || index == end_tile) return {0, 0};
        const u64* const end = pass.splits + u64(index) * pass.runs + thread_index();
        return {index > 0 ? *(end - pass.runs) : 0, *end};
    }

    HIPPRIM_FN static void describe(const Params& params, u64 len, u32 index, Split split,
                                    unsigned lead, Pieces<Tile>& pieces) {
        if (wave_index() > 0) return;
        const hipprim_merge_pass& pass = params.pass;
        const MergeTile tile(pass, index);
        const u64 begin = tile.index_in_group > 0 ? split.begin : 0;
        // Only a comparator that contradicts itself runs backwards, or needs the clamps.
        if (!is_built_in<Less> && split.end < begin) store_relaxed(params.contradicted, 1);
        const u64 output_start = tile.group_start + tile.start_in_group(pass);
        const u64 group_end = lesser(tile.run_start(pass, pass.runs), len);
        const u64 room = clamped_rest<u64>(group_end, output_start, pass.tile_len);
        pieces.describe(tile.run_start(pass, lane_index()) + begin,
                        unsigned(clamped_rest(split.end, begin, room)), unsigned(room), lead);
    }

    HIPPRIM_FN static void merge_and_store(const Params& params, u64 len, u32 index, Tile& tile,
                                           const Pieces<Tile>& pieces, const Less& less) {
        const unsigned count = uniform(pieces.counts_before[Runs]);
        if (count == 0) return;
        auto row = block_merge(tile, pieces, params.pass.runs, less);
        const MergeTile place(params.pass, index);
        store_sorted<Less>(params.io, len, tile, row,
                           place.group_start + place.start_in_group(params.pass), count);
    }
};

HIPPRIM_END
