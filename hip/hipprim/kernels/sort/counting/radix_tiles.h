// The sure way to sort a tile of buckets: a stable pass for each window of bits that vary, from the
// lowest up. Equal keys do not slow it. The ranks stay in their registers, and only their digits
// and places go through shared memory.
#pragma once

#include "hipprim/block/digit_ranks.h"
#include "hipprim/kernels/sort/counting/last_tile.h"

HIPPRIM_BEGIN

constexpr unsigned window_bits = 9;

// Covers the bits in which ranks differ with as few windows as it can.
template <class Rank>
struct Windows {
    // Taken from a rank, this changes only the bits of the highest window and those above it.
    Rank base;
    // The lowest bit of each window.
    Rank starts;

    // `varying` has the bits in which any two ranks differ.
    HIPPRIM_FN Windows(Rank least, Rank most, Rank varying) {
        unsigned start = start_below(most - least);
        start += ((most >> start) - (least >> start)) >> window_bits != 0;
        base = least >> start << start;
        starts = Rank(varying != 0) << start;
        while ((varying &= (Rank(1) << start) - 1)) {
            start = start_below(varying);
            starts |= Rank(1) << start;
        }
    }

    // Drops all but the highest `kept`, if that saves more than one pass. Returns whether it did.
    HIPPRIM_FN bool shorten(unsigned kept) {
        Rank rest = starts;
        for (unsigned i = 0; i < kept && rest; ++i) rest ^= Rank(1) << highest_bit(rest);
        const bool pays = rest & (rest - 1);
        if (pays) starts ^= rest;
        return pays;
    }

    // The start of the window that ends with the highest of `bits`.
    HIPPRIM_FN static unsigned start_below(Rank bits) {
        return highest_bit(Rank(bits >> (window_bits - 1) | 1));
    }
};

template <class Key, class Value, unsigned Threads, unsigned Items>
struct RadixTiles {
    using Params = hipprim_finish_params;
    using Functor = Nothing;
    using Tile = LastTile<Key, Value, Threads, Items>;
    using Keys = typename Tile::Keys;
    using Places = typename Tile::Places;
    static constexpr unsigned max_threads = Threads, last_digit = (1 << window_bits) - 1;
    static constexpr unsigned data_registers =
        Items * (sizeof(Key) == 8 || sizeof(Value) == 8 ? 4 : 3);

    struct Passes {
        DigitRanks<Threads, window_bits> ranks;
        u16 by_place[Threads * Items];
    };

    struct Shared {
        typename Tile::Folds folds;
        BlockFold<Key, Threads> varying;
        // Barriers lie between the uses.
        union {
            Passes passes;
            typename Tile::Sorted sorted;
        };
    };

    // Blocks stride over the tiles that SpreadTiles has left. The highest windows nearly always
    // decide, and a block takes one more of them from each time on that they have not.
    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        unsigned most_windows = 2;
        HIPPRIM_NO_UNROLL
        for (u64 entry = grid.block; find_tile(reread(params), grid.blocks, entry);) {
            const Params& fresh = reread(params);
            if (sort(Tile(fresh, fresh.last_tiles.list[entry]), most_windows, shared))
                entry += grid.blocks;
            else
                most_windows += most_windows < 4 ? 1 : most_windows;
            block_barrier();
        }
    }

    // Moves `entry` on by whole strides to a tile that is not done. Returns false if there is none.
    HIPPRIM_FN static bool find_tile(const Params& params, u64 stride, u64& entry) {
        const u64 tiles = params.lengths->last_tiles;
        for (; ballot(entry < tiles); entry += stride * wave_size) {
            const u64 own = entry + stride * lane_index();
            if (const LaneMask left =
                    ballot(own < tiles && params.last_tiles.list[own].outcome != HIPPRIM_DONE)) {
                entry += stride * lowest_bit(left);
                return true;
            }
        }
        return false;
    }

    // Returns false, with nothing written, if so many windows were too few.
    HIPPRIM_FN static bool sort(const Tile& tile, unsigned most_windows, Shared& shared) {
        Keys ranks = tile.ranks_of(tile.load_keys());
        const auto [least, most] = Tile::range_of(ranks, shared.folds);
        Key varying = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) varying |= ranks[i] ^ least;
        varying = shared.varying(varying, [](Key a, Key b) { return a | b; }).of_all;
        Windows<Key> windows(least, most, broadcast(varying, 0));
        const bool is_sure = !windows.shorten(most_windows);

        const auto fresh = tile.anew();
        Places places;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            places[i] = fresh.position(i);
            // An item past the end keeps its place, as it always has the last digit.
            ranks[i] = places[i] < tile.count ? ranks[i] - windows.base : ~Key(0);
        }
        HIPPRIM_NO_UNROLL
        for (; windows.starts; windows.starts &= windows.starts - 1)
            pass(tile, ranks, lowest_bit(windows.starts), shared.passes, places);
        return tile.write(tile.load_keys(), places, is_sure, shared.sorted, shared.folds);
    }

    HIPPRIM_FN static void pass(const Tile& tile, const Keys& ranks, unsigned start, Passes& shared,
                                Places& places) {
        tile.for_each([&](unsigned i, bool) {
            shared.by_place[places[i]] = u16(ranks[i] >> start & last_digit);
        });
        shared.ranks.clear();
        block_barrier();

        // A stable rank needs each wave to hold one stretch of the tile.
        u16* const own = &shared.by_place[wave_index() * tile.visited() * wave_size + lane_index()];
        Places in_wave{};
        tile.for_each([&](unsigned row, bool) {
            const unsigned digit = own[row * wave_size];
            in_wave[row] = recomputed(shared.ranks.rank_in_wave(digit) << window_bits | digit);
        });
        shared.ranks.add_up_waves();
        tile.for_each([&](unsigned row, bool) {
            own[row * wave_size] = u16((in_wave[row] >> window_bits) +
                                       shared.ranks.first_of_wave(in_wave[row] & last_digit));
        });
        block_barrier();
        tile.for_each([&](unsigned i, bool) { places[i] = shared.by_place[places[i]]; });
        block_barrier();
    }
};

HIPPRIM_END
