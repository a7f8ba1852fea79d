// A merge pass over the long segments. Their number is known only here, so blocks and waves stride.
#pragma once

#include "hipprim/block/merge.h"
#include "hipprim/block/tile_load.h"
#include "hipprim/block/tile_store.h"
#include "hipprim/grid/map.h"
#include "hipprim/kernels/sort/segments/long_tiles.h"
#include "hipprim/wave/split_runs.h"

HIPPRIM_BEGIN

// A wave takes neighbouring tiles, as the search for each can start from the one before.
template <class Key, class Less>
struct SplitSegments : Untiled {
    using Params = hipprim_segment_sort_params;
    using Functor = Less;

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared&, GridPosition grid) {
        constexpr unsigned waves = max_threads / wave_size;
        const u32 tiles = u32(long_tiles_in_pass(params)),
                  each = tiles / u32(grid.blocks * waves) + 1;
        const u64 first = (grid.block * waves + wave_index()) * each;
        const Key* const keys =
            static_cast<const Key*>(side_before(params, params.passes_after + 1).keys);
        u64 used = 0;
        for (u64 entry = first; entry < lesser<u64>(first + each, tiles); ++entry) {
            const LongTile tile(params, entry);
            if (tile.sits_out(params)) continue;
            const RunLanes lanes(uniform(tile.runs));
            const Key* const run = keys + tile.group_start + lanes.run * tile.run_len;
            const u64 run_len =
                clamped_rest(tile.group_len, lanes.run * tile.run_len, tile.run_len);
            const u64 end = uniform_u64(tile.first + tile.count - tile.group_start);
            const bool follows_previous = entry > first && uniform(tile.index_in_group) > 0;
            if (end == uniform_u64(tile.group_len))
                used = run_len;
            else
                used = split_runs<Key>(
                    lanes, run_len, follows_previous ? used : 0,
                    follows_previous ? params.merged.tile_len : end,
                    [run](u64 place) { return run[place - 1]; }, less);
            if (lanes.probe == 0) params.splits[entry * most_runs + lanes.run] = used;
        }
    }
};

template <class Key, class Value, class Less, unsigned Threads, unsigned Items>
struct MergeSegments {
    using Params = hipprim_segment_sort_params;
    using Functor = Less;
    using Tile = SharedTile<Key, Value, Threads, Items, most_runs>;
    static constexpr unsigned max_threads = Threads, data_registers = Tile::row_registers;

    struct Shared {
        Tile tile;
        Arrival<Tile> arrival;
    };

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared& shared,
                               GridPosition grid) {
        const u32 tiles = u32(long_tiles_in_pass(params));
        shared.arrival.initialize();
        unsigned phase = 0;
        HIPPRIM_NO_UNROLL
        for (u64 entry = grid.block; entry < tiles; entry += grid.blocks) {
            const LongTile place(params, entry);
            if (place.sits_out(params)) continue;
            // Held all through the loop, the parameters would spill.
            const hipprim_sort_side input = side_before(reread(params), params.passes_after + 1);
            TileLoad<Tile> load(input.keys, input.values, params.length.most);
            if (wave_index() == 0) describe(params, entry, place, load.lead, shared.arrival.pieces);
            block_barrier();
            load.start(shared.tile, shared.arrival);
            load.finish(shared.tile, shared.arrival, phase);
            phase ^= 1;
            block_barrier();
            const unsigned count = uniform(shared.arrival.pieces.counts_before[most_runs]);
            auto row = block_merge(shared.tile, shared.arrival.pieces, uniform(place.runs), less);
            const Params& fresh = reread(params);
            if (fresh.passes_after == 0) flip_keys<Less>(row.keys, fresh.flip);
            const hipprim_sort_side output = side_before(fresh, fresh.passes_after);
            store_tile_at(shared.tile, row, output.keys, output.values, place.first, count);
            block_barrier();
        }
    }

    HIPPRIM_FN static void describe(const Params& params, u64 entry, const LongTile& place,
                                    unsigned lead, Pieces<Tile>& pieces) {
        const u64* const split = params.splits + entry * most_runs + lane_index();
        const bool has_run = lane_index() < place.runs;
        const u64 begin = has_run && place.index_in_group ? *(split - most_runs) : 0,
                  end = has_run ? *split : 0;
        // Only a comparator that contradicts itself runs backwards.
        if (!is_built_in<Less> && end < begin)
            store_relaxed(&params.merged.header->contradicted, 1);
        pieces.describe(place.group_start + lane_index() * place.run_len + begin,
                        unsigned(clamped_rest<u64>(end, begin, place.count)), place.count, lead);
    }
};

// Follows each pass with a user's comparator, and copies its input over its output if it may have
// lost items.
struct UndoSegments : Untiled {
    using Params = hipprim_segment_sort_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const u64 tiles = params.merged.header->contradicted ? long_tiles_in_pass(params) : 0;
        const hipprim_sort_side input = side_before(params, params.passes_after + 1),
                                output = side_before(params, params.passes_after);
        for (u64 entry = grid.block; entry < tiles; entry += grid.blocks) {
            const LongTile tile(params, entry);
            if (tile.sits_out(params)) continue;
            copy(output.keys, input.keys, tile, params.key_bytes);
            copy(output.values, input.values, tile, params.value_bytes);
        }
    }

    HIPPRIM_FN static void copy(void* to, const void* from, const LongTile& tile, unsigned bytes) {
        for (u64 i = tile.first * bytes + thread_index(); i < (tile.first + tile.count) * bytes;
             i += max_threads)
            static_cast<u8*>(to)[i] = static_cast<const u8*>(from)[i];
    }
};

HIPPRIM_END
