// The first step of a sort: each block sorts one tile. It may write where it read.
#pragma once

#include "hipprim/block/sort.h"
#include "hipprim/block/tile_load.h"
#include "hipprim/block/tile_store.h"

HIPPRIM_BEGIN

template <class Key, class Value, class Less, unsigned Threads, unsigned Items>
struct SortTiles {
    using Params = hipprim_sort_tiles_params;
    using Functor = Less;
    using Tile = SortTile<Key, Value, Threads, Items, 1>;
    static constexpr unsigned max_threads = Threads, data_registers = Tile::row_registers;

    struct Shared {
        Tile tile;
        TileLoader<Tile> loader;
    };

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared& shared,
                               GridPosition grid) {
        const hipprim_sort_io& io = params.io;
        const u64 first = grid.block * (Threads * Items);
        const unsigned count = unsigned(lesser<u64>(io.len - first, Threads * Items));
        for (u64 word = grid.block * Threads + thread_index(); word < params.flag_words;
             word += grid.blocks * Threads) {
            params.flags[word] = 0;
        }

        shared.loader.initialize();
        if (wave_index() == 0) shared.loader.describe(first, count, count);
        shared.loader.start(shared.tile, io);
        if constexpr (Tile::has_values) {
            if (!io.values_in) write_indices(shared.tile, first, count);
        }
        shared.loader.finish(0);

        auto row = block_sort(shared.tile, count, io, less);
        store_tile<Less>(shared.tile, row, io, first, count);
    }

    HIPPRIM_FN static void write_indices(Tile& tile, u64 first, unsigned count) {
        HIPPRIM_NO_UNROLL
        for (unsigned i = thread_index(); i < count; i += Threads)
            tile.values[i] = Value(first + i);
    }
};

HIPPRIM_END
