// Sorts a tile of buckets without merging. Its keys are spread in order over four slots for each
// item, so that few share one. A tile that this does not suit is left to the segmented sort.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/kernels/sort/segments/long_tiles.h"
#include "hipprim/kernels/sort/counting/buckets.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

template <class Key, class Value, unsigned Threads, unsigned Items>
struct SpreadTiles {
    using Params = hipprim_spread_params;
    using Functor = Nothing;
    using Rank = typename Buckets<Key>::Rank;
    using Words = Array<u32, Items>;
    static constexpr bool has_values = !std::is_empty_v<Value>;
    static constexpr unsigned tile = Threads * Items, origin_bits = 14, batch = 4;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        Items * (sizeof(Key) == 8 || sizeof(Value) == 8 ? 4 : 2 + has_values) - 4;
    static_assert(tile <= 1 << origin_bits);

    struct Shared {
        BlockFold<Rank, Threads> least, most;
        BlockFold<u32, Threads> before, unsorted;
        // Barriers lie between the uses.
        union {
            u32 counts[tile];  // four bits for each of four slots
            u32 tags[tile];
            Key keys[tile];
            Value values[has_values ? tile : 1];
        };
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        hipprim_packed_tile& job = params.tiles.packed_tiles[grid.block];
        const unsigned count = uniform(unsigned(job.count));
        if (count == 0 || count > tile) return;
        const u64 first = uniform_u64(job.first);
        if (!sort(params, first, count, shared)) {
            if (count <= params.tiles.tile_len) return;
            if (wave_index() == 0) list_long_segment(params.tiles, first, count);
        }
        if (thread_index() == 0) job.count = 0;
    }

    // Returns false, with nothing written, if the keys crowd together.
    HIPPRIM_FN static bool sort(const Params& params, u64 first, unsigned count, Shared& shared) {
        Key* const own_keys = static_cast<Key*>(params.tiles.output.keys) + first;
        const Buckets<Key> buckets(params.tiles.flip[0], params.infinity, {});
        const auto keys = load(own_keys, count);
        Words places, tags;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) shared.counts[position(i)] = 0;
        find_slots(buckets.ranks(keys), count, shared, places, tags);
        if (!place_by_slots(count, shared, places, tags)) return false;

        put(keys, places, count, shared.keys);
        Value* const own_values = static_cast<Value*>(params.tiles.output.values) + first;
        [[maybe_unused]] Array<Value, Items> values;
        if constexpr (has_values) values = load(own_values, count);
        // Keys that lie too close for their tags to tell apart may be in the wrong order.
        bool falls = false;
        for_each(count, [&](unsigned i, bool is_real) {
            const unsigned place = position(i);
            const auto pair = buckets.ranks(
                Array<Key, 2>{{shared.keys[i || place ? place - 1 : 0], shared.keys[place]}});
            falls |= is_real && pair[1] < pair[0];
        });
        if (shared.unsorted(falls, Greater()).of_all) return false;

        store(shared.keys, count, own_keys);
        if constexpr (has_values) {
            block_barrier();
            put(values, places, count, shared.values);
            store(shared.values, count, own_values);
        }
        return true;
    }

    HIPPRIM_FN static unsigned position(unsigned i) { return i * Threads + thread_index(); }

    // Visits this thread's items in batches, which overlap their loads. So some lie past `count`.
    template <class Visit>
    HIPPRIM_FN static void for_each(unsigned count, Visit visit) {
        const int room = recomputed(int(count - thread_index()));
        // Clang 15 unrolls these only if each has a constant number of turns.
        HIPPRIM_UNROLL
        for (unsigned done = 0; done < Items; done += batch) {
            if (done * Threads >= count) continue;
            HIPPRIM_UNROLL
            for (unsigned offset = 0; offset < batch; ++offset) {
                const unsigned i = done + offset;
                if (i < Items) visit(i, int(i * Threads) < room);
            }
        }
    }

    template <class T>
    HIPPRIM_FN static Array<T, Items> load(const T* from, unsigned count) {
        Array<T, Items> own;
        const unsigned last = recomputed(count - 1);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) own[i] = from[lesser(position(i), last)];
        return own;
    }

    template <class T>
    HIPPRIM_FN static void put(const Array<T, Items>& own, const Words& places, unsigned count,
                               T* sorted) {
        for_each(count, [&](unsigned i, bool is_real) {
            if (is_real) sorted[places[i]] = own[i];
        });
        block_barrier();
    }

    template <class T>
    HIPPRIM_FN static void store(const T* sorted, unsigned count, T* to) {
        T* const own = to + thread_index();
        for_each(count, [&](unsigned i, bool is_real) {
            const T item = sorted[position(i)];
            if (is_real) own[i * Threads] = item;
        });
    }

    // Gives each item a slot, and a tag that orders it within the slot and is its alone.
    HIPPRIM_FN static void find_slots(const Array<Rank, Items>& ranks, unsigned count,
                                      Shared& shared, Words& slots, Words& tags) {
        Rank least = ranks[0], most = ranks[0];
        HIPPRIM_UNROLL
        for (unsigned i = 1; i < Items; ++i)
            least = lesser(least, ranks[i]), most = greater(most, ranks[i]);
        least = ~shared.least(Rank(~least), Greater()).of_all;
        const Rank span = (shared.most(most, Greater()).of_all - least) | 1;
        const unsigned bits = highest_bit(span) + 1;
        const auto top_of = [bits](Rank above) {
            return u32(above << (8 * sizeof(Rank) - bits) >> (8 * sizeof(Rank) - 32));
        };
        // Where the keys leave bits to spare, those spread equal keys in the order that they came.
        const u32 spare = bits < 32 ? ~0u >> bits : 0, step = spare / count;
        const u32 scale = (4 * tile << 15) / (((top_of(span) | spare) >> 17) + 1);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            const u64 spread = u64(top_of(ranks[i] - least) + position(i) * step) * scale;
            slots[i] = lesser(u32(spread >> 32), 4 * tile - 1);
            tags[i] = recomputed(u32(spread) >> origin_bits << origin_bits | position(i));
        }
    }

    // Turns each item's slot into its place in the tile, unless some slots are too crowded.
    HIPPRIM_FN static bool place_by_slots(unsigned count, Shared& shared, Words& places,
                                          const Words& tags) {
        for_each(count, [&](unsigned i, bool is_real) {
            const u32 slot = places[i], shift = slot % 4 * 4;
            u32 earlier = 0;
            if (is_real) earlier = fetch_add(&shared.counts[slot / 4], 1u << shift);
            places[i] = recomputed(earlier >> shift << 28 | slot);
        });
        block_barrier();
        if (add_up_slots(shared) != count) return false;

        // Each word then has its turn in the slot, the items there unless it is alone, and their
        // start.
        for_each(count, [&](unsigned i, bool is_real) {
            const u32 slot = places[i] & 0xffff, ends = shared.counts[slot / 4];
            const u32 bounds = ends << 4 >> slot % 4 * 4, start = bounds % 16;
            const u32 sharing = bounds / 16 % 16 - start;
            places[i] =
                recomputed((places[i] & 15u << 28) | (is_real && sharing > 1 ? sharing : 0) << 16 |
                           ((ends >> 16) + start));
        });
        block_barrier();
        for_each(count, [&](unsigned i, bool) {
            if (places[i] & 15 << 16) shared.tags[u16(places[i]) + (places[i] >> 28)] = tags[i];
        });
        block_barrier();
        for_each(count, [&](unsigned i, bool) {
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
