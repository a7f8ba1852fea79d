// A level's last step: a stable pass by the digit. A tile is put in order in shared memory, so that
// each digit's items leave together. Their places are known by now, so no block waits for another.
#pragma once

#include "hipprim/block/digit_ranks.h"
#include "hipprim/grid/length.h"
#include "hipprim/kernels/sort/counting/digit_map.h"

HIPPRIM_BEGIN

template <class Key, class Value, unsigned Threads, unsigned Items>
struct CountPass {
    using Params = hipprim_count_params;
    using Functor = Nothing;
    static constexpr bool has_values = !std::is_empty_v<Value>;
    static constexpr unsigned tile = Threads * Items,
                              batch = Items < 12 ? Items : power_of_two_factor<Items, 8>;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        Items * (1 + (sizeof(Key) == 8 || sizeof(Value) == 8 ? 2 : 1)) - 8;

    struct Shared {
        // Added to a place in the tile, each gives that digit's place in the output.
        i64 output_from[HIPPRIM_DIGITS];
        // Barriers lie between the uses.
        union {
            struct {
                DigitRanks<Threads, HIPPRIM_DIGIT_BITS> ranks;
                typename DigitMap<Key>::Tree tree;
            } ranking;
            struct {
                Key keys[tile];
                u8 digits[tile];
            } sorted;
            Value values[has_values ? tile : 1];
        };
    };

    // A register for each item: where it goes in the tile, above a digit.
    using Places = Array<u32, Items>;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const u32 which = u32(grid.block) / params.tiles_per_chunk,
                  before = u32(grid.block) % params.tiles_per_chunk * tile;
        const hipprim_chunk chunk = params.chunks[which];
        if (which >= params.lengths->chunks[params.level] || before >= chunk.count) return;
        const unsigned thread = thread_index(), count = uniform(lesser(chunk.count - before, tile));
        const u64 first = uniform_u64(chunk.first + before);
        const DigitMap<Key> map(params.parts[uniform(chunk.part)].map);
        const auto keys = load<Key>(params.from.keys, first, count);
        u64 output = 0;
        if (thread < HIPPRIM_DIGITS) {
            output = params.by_chunk[u64(which) * HIPPRIM_DIGITS + thread];
            if (before > 0) output += params.by_tile[grid.block * HIPPRIM_DIGITS + thread];
        }
        map.load_tree(params, uniform(chunk.part), shared.ranking.tree);

        Places places = rank(params, map, keys, count, shared);
        if (thread < HIPPRIM_DIGITS)
            shared.output_from[thread] = output - shared.ranking.ranks.first_of(thread);
        block_barrier();
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            shared.sorted.keys[places[i] >> 8] = keys[i];
            shared.sorted.digits[places[i] >> 8] = u8(places[i]);
        }
        block_barrier();
        // Any earlier, they would be in registers beside the keys.
        [[maybe_unused]] Array<Value, Items> values;
        if constexpr (has_values) values = load_values(params, first, count);
        store_keys(params, shared, count, places);
        if constexpr (has_values) store_values(params, shared, count, places, values);
    }

    HIPPRIM_FN static unsigned position(unsigned row) {
        return (wave_index() * Items + row) * wave_size + lane_index();
    }

    template <class T>
    HIPPRIM_FN static Array<T, Items> load(const void* array, u64 first, unsigned count) {
        const T* const own = static_cast<const T*>(array) + first + position(0);
        const int room = recomputed(int(count - position(0)));
        Array<T, Items> items{};
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            if (int(i * wave_size) < room) items[i] = own[i * wave_size];
        }
        return items;
    }

    HIPPRIM_FN static Array<Value, Items> load_values(const Params& params, u64 first,
                                                      unsigned count) {
        if (params.from.values) return load<Value>(params.from.values, first, count);
        Array<Value, Items> positions;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) positions[i] = Value(first + position(i));
        return positions;
    }

    HIPPRIM_FN static Places rank(const Params& params, const DigitMap<Key>& map,
                                  const Array<Key, Items>& keys, unsigned count, Shared& shared) {
        auto& ranks = shared.ranking.ranks;
        const KeyRanks<Key> ranks_of(params.flip, params.infinity);
        const int room = recomputed(int(count - position(0)));
        ranks.clear();
        Places places;
        HIPPRIM_UNROLL
        for (unsigned done = 0; done < Items; done += batch) {
            Array<Key, batch> some;
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) some[i] = keys[done + i];
            const auto digits = map.of(ranks_of(some), shared.ranking.tree);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                // What lies past the end goes last.
                const unsigned digit =
                    int((done + i) * wave_size) < room ? digits[i] : HIPPRIM_DIGITS - 1;
                places[done + i] = recomputed(ranks.rank_in_wave(digit) << 8 | digit);
            }
        }
        ranks.add_up_waves();
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i)
            places[i] = recomputed(places[i] + (ranks.first_of_wave(places[i] & 0xff) << 8));
        return places;
    }

    // Leaves in `places` the digits of the slots that this thread stores.
    HIPPRIM_FN static void store_keys(const Params& params, const Shared& shared, unsigned count,
                                      Places& places) {
        Key* const output = static_cast<Key*>(params.to.keys) + thread_index();
        const int room = int(count - thread_index());
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            const int row = int(i * Threads);
            const unsigned digit = shared.sorted.digits[row + thread_index()];
            const Key key = shared.sorted.keys[row + thread_index()];
            places[i] = recomputed((places[i] & ~0xffu) | digit);
            Key* const place = output + shared.output_from[digit] + row;
            if (row < room) *place = key;
        }
    }

    HIPPRIM_FN static void store_values(const Params& params, Shared& shared, unsigned count,
                                        const Places& places, const Array<Value, Items>& values) {
        block_barrier();
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) shared.values[places[i] >> 8] = values[i];
        block_barrier();
        Value* const output = static_cast<Value*>(params.to.values) + thread_index();
        const int room = recomputed(int(count - thread_index()));
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            const int row = int(i * Threads);
            Value* const place = output + shared.output_from[places[i] & 0xff] + row;
            const Value value = shared.values[row + thread_index()];
            if (row < room) *place = value;
        }
    }
};

HIPPRIM_END
