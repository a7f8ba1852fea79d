// How each step of a sort that holds a tile ends.
#pragma once

#include "hipprim/block/tile_store.h"

HIPPRIM_BEGIN

// The next partition makes its long strides in the dense samples, not all over the keys.
template <class Less, class Tile>
HIPPRIM_FN void store_sorted(Tile& tile, typename Tile::Row& row, const hipprim_sort_io& io,
                             u64 first, unsigned count) {
    if (io.is_last) flip_keys<Less>(row.keys, io.flip);
    store_tile(tile, row, io.keys_out, io.values_out, {io.samples, io.sample_shift}, first, count);
}

HIPPRIM_END
