// What the steps of a sort share: how much there is to do, and how a tile is written.
#pragma once

#include "hipprim/block/tile_store.h"
#include "hipprim/grid/length.h"
#include "hipprim/kernels/sort/merging/abi.h"

HIPPRIM_BEGIN

struct SortStep {
    const hipprim_sort_io& io;
    const u64 len;

    HIPPRIM_FN explicit SortStep(const hipprim_sort_io& io) : io(io), len(length_of(io.length)) {}

    HIPPRIM_FN bool is_idle() const { return len <= io.idle_up_to; }
    HIPPRIM_FN bool is_last() const { return len <= io.last_up_to; }
};

// The next search for splits makes its long strides in the dense samples, not all over the keys.
// If `io` came through a SortStep, clang 18 and 19 would forget that a reread pointer is global.
template <class Less, class Tile>
HIPPRIM_FN void store_sorted(const hipprim_sort_io& io, u64 len, Tile& tile,
                             typename Tile::Row& row, u64 first, unsigned count) {
    if (len <= io.last_up_to) flip_keys<Less>(row.keys, io.flip);
    store_tile(tile, row, io.keys_out, io.values_out, {io.samples, io.sample_shift}, first, count);
}

HIPPRIM_END
