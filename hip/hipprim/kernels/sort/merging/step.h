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

    HIPPRIM_FN SortStep(const hipprim_sort_io& io, u64 len) : io(io), len(len) {}

    HIPPRIM_FN bool is_idle() const { return len <= io.idle_up_to; }
    HIPPRIM_FN bool is_last() const { return len <= io.last_up_to; }

    // The next search for splits makes its long strides in the dense samples, not all over the
    // keys.
    template <class Less, class Tile>
    HIPPRIM_FN void store(Tile& tile, typename Tile::Row& row, u64 first, unsigned count) const {
        if (is_last()) flip_keys<Less>(row.keys, io.flip);
        store_tile(tile, row, io.keys_out, io.values_out, {io.samples, io.sample_shift}, first,
                   count);
    }
};

HIPPRIM_END
