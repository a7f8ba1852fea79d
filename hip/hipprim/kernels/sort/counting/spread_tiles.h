// The quick way to sort a tile of buckets. Its keys are spread in order over four slots for each
// item, and only those that share a slot are compared. A tile whose keys crowd together is left to
// RadixTiles.
#pragma once

#include "hipprim/kernels/sort/counting/last_tile.h"

HIPPRIM_BEGIN

template <class Key, class Value, unsigned Threads, unsigned Items>
struct SpreadTiles {
    using Params = hipprim_finish_params;
    using Functor = Nothing;
    using Tile = LastTile<Key, Value, Threads, Items>;
    using Words = Array<u32, Items>;
    static constexpr unsigned most_items = Threads * Items, origin_bits = 14;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        Items * (sizeof(Key) == 8 || sizeof(Value) == 8 ? 4 : 2 + !std::is_empty_v<Value>)-4;
    static_assert(most_items <= 1 << origin_bits);

    struct Shared {
        typename Tile::Folds folds;
        BlockFold<Array<u32, 2>, Threads> low_halves;
        BlockFold<u32, Threads> before;
        u32 is_hopeless;
        // Barriers lie between the uses.
        union {
            u32 counts[most_items];  // four bits for each of four slots
            u32 tags[most_items];
            typename Tile::Sorted sorted;
        };
    };

    // The first blocks each try one tile of a group. If that is crowded, its neighbours are likely
    // to be too, and the later blocks leave them alone.
    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        constexpr u32 group_len = HIPPRIM_TILES_PER_TRIAL;
        const u32 trials = u32(grid.blocks) / group_len, later = u32(grid.block) - trials;
        const bool is_trial = grid.block < trials;
        const u32 trial = (is_trial ? u32(grid.block) : later / (group_len - 1)) * group_len,
                  entry = is_trial ? trial : trial + 1 + later % (group_len - 1);
        hipprim_last_tile* const list = params.last_tiles.list;
        const hipprim_last_tile job = list[entry];
        if (thread_index() == 0)
            shared.is_hopeless = load_relaxed(&list[trial].outcome) == HIPPRIM_CROWDED;
        if (entry >= params.lengths->last_tiles) return;
        block_barrier();
        const bool needs_sort = uniform(job.needs_sort);
        if (needs_sort && ballot(shared.is_hopeless)) return;

        const Tile tile(params, job);
        const auto keys = tile.load_keys();
        if (!needs_sort) tile.copy(keys);
        const bool is_done = !needs_sort || sort(tile, keys, shared);
        if (thread_index() == 0)
            store_relaxed(&list[entry].outcome, is_done ? HIPPRIM_DONE : HIPPRIM_CROWDED);
    }

    // Returns false, with nothing written, if the keys crowd together.
    HIPPRIM_FN static bool sort(const Tile& tile, const typename Tile::Keys& keys, Shared& shared) {
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) shared.counts[tile.position(i)] = 0;
        Words places, tags;
        const bool is_sure = find_slots(tile, tile.ranks_of(keys), shared, places, tags);
        return place_by_slots(tile, shared, places, tags) &&
               tile.write(keys, places, is_sure, shared.sorted, shared.folds);
    }

    // Gives each item a slot, and a tag that orders it within the slot and is its alone.
    // Returns false if keys may lie too close for their tags to tell apart.
    HIPPRIM_FN static bool find_slots(const Tile& tile, const typename Tile::Keys& ranks,
                                      Shared& shared, Words& slots, Words& tags) {
        const auto [least, most] = Tile::range_of(ranks, shared.folds);
        const u32 gap = gap_in_low_halves(ranks, shared);
        const auto offset_of = [&, least = least](Key rank) {
            return Key(rank - least - u64(u32(u64(rank) >> 32) - u32(u64(least) >> 32)) * gap);
        };
        const Key span = offset_of(most) | 1;
        const unsigned bits = highest_bit(span) + 1, skipped = 8 * sizeof(Key) - bits;
        // Where the keys leave bits to spare, those spread equal keys in the order that they came.
        const u32 spare = bits < 32 ? ~0u >> bits : 0, step = spare / tile.count;
        const u32 scale =
            (4 * most_items << 15) / (((leading_word(span, skipped) | spare) >> 17) + 1);
        const auto fresh = tile.anew();
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            const u32 position = fresh.position(i),
                      top = leading_word(offset_of(ranks[i]), skipped);
            const u64 spread = u64(top + position * step) * scale;
            slots[i] = lesser(u32(spread >> 32), 4 * most_items - 1);
            tags[i] = recomputed(u32(spread) >> origin_bits << origin_bits | position);
        }
        // With a bit to spare, unequal keys' products differ by at least twice the scale.
        return ballot(bits < 32 && 2 * scale >= 1 << origin_bits);
    }

    // Many 8-byte keys are two numbers side by side, of which the second fills only part of its
    // range. Returns how many values of the low half lie outside the range that the tile uses.
    HIPPRIM_FN static u32 gap_in_low_halves(const typename Tile::Keys& ranks, Shared& shared) {
        if (sizeof(Key) < 8) return 0;
        using Ends = Array<u32, 2>;
        const auto wider = [](Ends a, Ends b) {
            return Ends{{lesser(a[0], b[0]), greater(a[1], b[1])}};
        };
        Ends ends{{~0u, 0}};
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) ends = wider(ends, {{u32(ranks[i]), u32(ranks[i])}});
        ends = shared.low_halves(ends, wider).of_all;
        return ~(ends[1] - ends[0]);
    }

    // A thread's items hardly ever share a slot by chance. Lanes that aim at one counter take
    // turns, so a wave that sees it happen gives up at once.
    HIPPRIM_FN static bool looks_crowded(const Tile& tile, const Words& slots) {
        bool repeats = false;
        tile.for_each([&](unsigned i, bool is_real) {
            if (i > 0) repeats |= is_real && slots[i] == slots[i - 1];
        });
        return count_bits(ballot(repeats)) >= 4;
    }

    // Turns each item's slot into its place in the tile, unless some slots are too crowded.
    HIPPRIM_FN static bool place_by_slots(const Tile& tile, Shared& shared, Words& places,
                                          const Words& tags) {
        if (!looks_crowded(tile, places)) {
            tile.for_each([&](unsigned i, bool is_real) {
                const u32 slot = places[i], shift = slot % 4 * 4;
                u32 earlier = 0;
                if (is_real) earlier = fetch_add(&shared.counts[slot / 4], 1u << shift);
                places[i] = recomputed(earlier >> shift << 28 | slot);
            });
        }
        block_barrier();
        if (ballot(add_up_slots(shared) != tile.count)) return false;

        // Each word then has its turn in the slot, the items there unless it is alone, and their
        // start.
        tile.for_each([&](unsigned i, bool is_real) {
            const u32 slot = places[i] & 0xffff, ends = shared.counts[slot / 4];
            const u32 bounds = ends << 4 >> slot % 4 * 4, start = bounds % 16;
            const u32 sharing = bounds / 16 % 16 - start;
            places[i] =
                recomputed((places[i] & 15u << 28) | (is_real && sharing > 1 ? sharing : 0) << 16 |
                           ((ends >> 16) + start));
        });
        block_barrier();
        tile.for_each([&](unsigned i, bool) {
            if (places[i] & 15 << 16) shared.tags[u16(places[i]) + (places[i] >> 28)] = tags[i];
        });
        block_barrier();
        tile.for_each([&](unsigned i, bool) {
            const u32* const others = &shared.tags[u16(places[i])];
            const unsigned sharing = places[i] >> 16 & 15;
            places[i] = u16(places[i]);
            if (sharing) places[i] += (others[0] < tags[i]) + (others[1] < tags[i]);
            if (sharing > 2) places[i] += others[2] < tags[i];
            HIPPRIM_NO_UNROLL
            for (unsigned other = 3; other < sharing; ++other) places[i] += others[other] < tags[i];
        });
        block_barrier();
        return true;
    }

    // Leaves in each word the items before it, above where each of its slots ends. Returns the
    // items found, which are too few if any word has more than its four bits can count.
    HIPPRIM_FN static unsigned add_up_slots(Shared& shared) {
        u32* const own = &shared.counts[thread_index() * Items];
        const auto ends = [own](unsigned i) { return own[i] * 0x1111 & 0xffff; };
        u32 sum = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) sum += ends(i) >> 12;
        const auto sums = shared.before(sum, Sum());
        u32 before = sums.through_thread - sum;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            const u32 in_word = ends(i);
            own[i] = before << 16 | in_word;
            before += in_word >> 12;
        }
        block_barrier();
        return sums.of_all;
    }
};

HIPPRIM_END
