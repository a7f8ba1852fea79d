// The first step of a sort: each block sorts one tile. It may write where it read.
#pragma once

#include "hipprim/block/sort.h"
#include "hipprim/block/tile_load.h"
#include "hipprim/kernels/sort/merging/step.h"

HIPPRIM_BEGIN

template <class Key, class Value, class Less, unsigned Threads, unsigned Items>
struct SortTiles {
    using Params = hipprim_sort_tiles_params;
    using Functor = Less;
    using Tile = SharedTile<Key, Value, Threads, Items, 1>;
    static constexpr unsigned max_threads = Threads;
    // Where each key came from takes the registers of its value, if it has one.
    static constexpr unsigned data_registers =
        Tile::row_registers + (is_built_in<Less> || Tile::has_values ? 0 : Items);

    struct Shared {
        Tile tile;
        Arrival<Tile> arrival;
    };

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared& shared,
                               GridPosition grid) {
        const hipprim_sort_io& io = params.io;
        const u64 first = grid.block * (Threads * Items);
        const SortStep step(io);
        const unsigned count = unsigned(clamped_rest<u64>(step.len, first, Threads * Items));
        for (u64 word = grid.block * Threads + thread_index(); word < params.flag_words;
             word += grid.blocks * Threads) {
            params.flags[word] = 0;
        }
        if (count == 0) return;

        TileLoad<Tile> load(io.keys_in, io.values_in, step.len);
        shared.arrival.initialize();
        if (wave_index() == 0) shared.arrival.pieces.describe(first, count, count, load.lead);
        block_barrier();
        load.start(shared.tile, shared.arrival);
        if constexpr (Tile::has_values) {
            if (!io.values_in) write_indices(shared.tile.values + load.lead, first, count);
        }
        load.finish(shared.tile, shared.arrival, 0);
        block_barrier();

        auto row = block_sort(shared.tile, load.lead, count, io.flip, less);
        store_sorted<Less>(io, step.len, shared.tile, row, first, count);
    }

    HIPPRIM_FN static void write_indices(Value* values, u64 first, unsigned count) {
        HIPPRIM_NO_UNROLL
        for (unsigned i = thread_index(); i < count; i += Threads) values[i] = Value(first + i);
    }
};

HIPPRIM_END
