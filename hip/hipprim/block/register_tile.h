// How a tile that a block holds in registers is shared out among its threads.
#pragma once

#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

enum class Transfer { direct, vectorize, transpose, warp_transpose };
enum class BlockScan { warp_scan, reduce_then_scan };

// A wave owns one stretch of the tile, as rows; in each row a lane owns `run` neighbouring items.
// When both transfers are vectorized a run is one 16-byte word (8 bytes of bytes, to bound its
// keys), so that every access is coalesced with no trip through shared memory. Otherwise a thread's
// items are all one run.
template <unsigned Threads, unsigned Items, Transfer Load, Transfer Store, BlockScan Algorithm,
          class Output>
struct RegisterTile {
    static constexpr unsigned threads = Threads, items = Items, tile = Threads * Items;
    static constexpr Transfer load = Load, store = Store;
    static constexpr BlockScan algorithm = Algorithm;
    static constexpr bool is_vectorized =
        Load == Transfer::vectorize && Store == Transfer::vectorize;
    static constexpr unsigned run =
        is_vectorized
            ? power_of_two_factor<Items, (sizeof(Output) % 2 ? 8 : 16 / widest_word<Output>)>
            : Items;
    static constexpr unsigned rows = Items / run, row_pitch = wave_size * run;

    // Bit `row * run + i` is set if a segment starts at that item.
    using Heads = std::conditional_t<(Items > 32), u64, u32>;

    template <class T>
    using Rows = Array<Array<T, run>, rows>;

    HIPPRIM_FN static unsigned wave_start() { return wave_index() * wave_size * Items; }
    HIPPRIM_FN static unsigned run_start(unsigned row) {
        return wave_start() + (row * wave_size + lane_index()) * run;
    }
};

// The items of the input that a block works on.
struct TileRange {
    u64 first;
    unsigned count;
};

HIPPRIM_END
