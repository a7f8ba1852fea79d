// Which bucket a key falls in. A later key never gets an earlier bucket, and keys that tie share
// one.
//
// A key's rank, clamped to the map's range, is stretched into a position of 31 bits. Its top bits
// are the bucket, unless the keys lie so unevenly that the map is bent: then they pick a cell,
// which has as many buckets as its share of a sample deserves.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/sort/counting/abi.h"
#include "hipprim/thread/orders.h"

HIPPRIM_BEGIN

template <class Key>
class Buckets {
public:
    // Numbers that are in the keys' order.
    using Rank = std::conditional_t<sizeof(Key) == 8, u64, u32>;
    static constexpr unsigned cell_shift = 21;

    // Narrower keys have a bucket each, and need no map.
    static constexpr bool is_mapped = sizeof(Key) > 2;

    HIPPRIM_FN Buckets(u64 flip, u64 infinity, const hipprim_bucket_map& map)
        : flip(Key(flip)), order{{}, Key(infinity)}, map(map) {}

    HIPPRIM_FN Buckets(const hipprim_count_params& params, const hipprim_bucket_map& map)
        : Buckets(params.flip, params.infinity, map) {}

    // Called by the whole block, before a barrier.
    template <unsigned Threads>
    HIPPRIM_FN void load_cells(const hipprim_census& census, u32* cells) const {
        if constexpr (is_mapped) {
            if (!map.is_bent) return;
            for (unsigned cell = thread_index(); cell < HIPPRIM_CELLS; cell += Threads)
                cells[cell] = census.cells[cell];
        }
    }

    template <unsigned Count>
    HIPPRIM_FN Array<Rank, Count> ranks(const Array<Key, Count>& keys) const {
        Array<Rank, Count> found;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) found[i] = Key(keys[i] ^ flip);
        if (sizeof(Key) > 1 && order.infinity) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Count; ++i) found[i] = order.rank(Key(found[i]));
        }
        return found;
    }

    HIPPRIM_FN bool is_outlier(Rank rank) const { return Rank(rank - map.least) > Rank(map.span); }

    HIPPRIM_FN u32 position(Rank rank) const {
        const Rank least = Rank(map.least),
                   above = lesser(greater(rank, least) - least, Rank(map.span));
        const u32 top = u32(above << map.shift >> (8 * sizeof(Rank) - 32));
        return u32(u64(top) * map.scale >> 32);
    }

    template <unsigned Count>
    HIPPRIM_FN Array<u32, Count> of(const Array<Rank, Count>& ranks, const u32* cells) const {
        Array<u32, Count> found;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i)
            found[i] = is_mapped ? position(ranks[i]) : u32(ranks[i]) << 15;
        if (is_mapped && map.is_bent) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Count; ++i) {
                const u32 cell = cells[found[i] >> cell_shift],
                          within = found[i] >> (cell_shift - 16) & 0xffff;
                found[i] = ((cell << 16) + within * (cell >> 16)) >> 1;
            }
        }
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) found[i] >>= 15;
        return found;
    }

private:
    const Key flip;
    const FloatOrder<Key> order;
    const hipprim_bucket_map map;
};

HIPPRIM_END
