// A stable pass by one digit of the buckets. A tile is put in order in shared memory, so that each
// digit's items leave together, and learns their place by a look-back of its own for each digit.
#pragma once

#include "hipprim/block/digit_ranks.h"
#include "hipprim/kernels/sort/counting/buckets.h"

HIPPRIM_BEGIN

// Each word carries its status, and the second pass's statuses outrank what the first has left.
class DigitLookBack {
    static constexpr unsigned status_shift = 60;

public:
    HIPPRIM_FN DigitLookBack(const hipprim_count_params& params, u32 tile)
        : own(params.look_back + u64(tile) * HIPPRIM_DIGITS + thread_index()),
          of_tile(2 * params.digit + 1) {}

    HIPPRIM_FN void publish(u64 count, bool includes_earlier) const {
        store_relaxed(own, u64(of_tile + includes_earlier) << status_shift | count);
    }

    // Tile 0 has no earlier tiles to ask, and always publishes a count that includes them.
    HIPPRIM_FN u64 earlier() const {
        u64 sum = 0;
        for (const u64* word = own - HIPPRIM_DIGITS;;) {
            const u64 seen = load_relaxed(word);
            if (seen >> status_shift < of_tile) {
                pause();
                continue;
            }
            sum += seen & ((u64(1) << status_shift) - 1);
            if (seen >> status_shift > of_tile) return sum;
            word -= HIPPRIM_DIGITS;
        }
    }

private:
    u64* const own;
    const unsigned of_tile;
};

template <class Key, class Value, unsigned Threads, unsigned Items>
struct CountPass {
    using Params = hipprim_count_params;
    using Functor = Nothing;
    using Ranks = DigitRanks<Threads, HIPPRIM_DIGITS>;
    static constexpr bool has_values = !std::is_empty_v<Value>;
    static constexpr unsigned tile = Threads * Items, batch = power_of_two_factor<Items, 4>;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        Items * (1 + (sizeof(Key) == 8 || sizeof(Value) == 8 ? 2 : 1)) - 8;

    struct Shared {
        // Added to a place in the tile, each gives that digit's place in the output.
        i64 output_from[HIPPRIM_DIGITS];
        u32 cells[Buckets<Key>::is_mapped ? HIPPRIM_CELLS : 1];
        u32 tile;
        // Barriers lie between the uses.
        union {
            Ranks ranks;
            Key keys[CountPass::tile];
            Value values[has_values ? CountPass::tile : 1];
        };
    };

    // A register for each item: where it goes in the tile, above a digit.
    using Places = Array<u32, Items>;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        hipprim_census& census = *params.census;
        const u64 len = uniform_u64(census.counted_len);
        if (grid.block * tile >= len) return;
        const unsigned thread = thread_index();
        const Buckets<Key> buckets(params, census.map);
        if (thread == 0) shared.tile = fetch_increment(&census.next_tile[params.digit]);
        buckets.template load_cells<Threads>(census, shared.cells);
        shared.ranks.clear();
        block_barrier();
        const u32 id = uniform(shared.tile);
        const u64 first = u64(id) * tile;
        const unsigned count = unsigned(lesser<u64>(len - first, tile));

        const auto keys = load<Key>(params.keys_in, first, count);
        const int room = recomputed(int(count - position(0)));
        Places places;
        HIPPRIM_UNROLL
        for (unsigned done = 0; done < Items; done += batch) {
            const auto digits =
                digits_of(params, buckets, shared, [&](unsigned i) { return keys[done + i]; });
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                // What lies past the end goes last.
                const unsigned digit =
                    int((done + i) * wave_size) < room ? digits[i] : HIPPRIM_DIGITS - 1;
                places[done + i] = recomputed(shared.ranks.rank_in_wave(digit) << 8 | digit);
            }
        }
        const auto stretch = shared.ranks.add_up_waves();
        const DigitLookBack look_back(params, id);
        if (thread < HIPPRIM_DIGITS && id > 0) look_back.publish(stretch.count, false);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i)
            places[i] = recomputed((places[i] & ~0xffu) +
                                   (shared.ranks.first_of_wave(places[i] & 0xff) << 8));
        block_barrier();

        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) shared.keys[places[i] >> 8] = keys[i];
        if (thread < HIPPRIM_DIGITS) {
            const u64 earlier = id > 0 ? look_back.earlier() : census.counts[params.digit][thread];
            look_back.publish(earlier + stretch.count, true);
            shared.output_from[thread] = earlier - stretch.first;
        }
        block_barrier();
        // Any earlier, they would be in registers beside the keys.
        [[maybe_unused]] Array<Value, Items> values;
        if constexpr (has_values) values = load<Value>(params.values_in, first, count);
        store_keys(params, buckets, shared, count, places);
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

    template <class KeyAt>
    HIPPRIM_FN static Array<u32, batch> digits_of(const Params& params, const Buckets<Key>& buckets,
                                                  const Shared& shared, KeyAt key_at) {
        Array<Key, batch> keys;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < batch; ++i) keys[i] = key_at(i);
        auto digits = buckets.of(buckets.ranks(keys), shared.cells);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < batch; ++i) digits[i] = digits[i] >> 8 * params.digit & 0xff;
        return digits;
    }

    // Leaves in `places` the digits of the slots that this thread stores.
    HIPPRIM_FN static void store_keys(const Params& params, const Buckets<Key>& buckets,
                                      const Shared& shared, unsigned count, Places& places) {
        Key* const output = static_cast<Key*>(params.keys_out) + thread_index();
        const int room = int(count - thread_index());
        HIPPRIM_UNROLL
        for (unsigned done = 0; done < Items; done += batch) {
            const auto row = [&](unsigned i) { return int((done + i) * Threads); };
            Array<Key, batch> keys;
            const auto digits = digits_of(params, buckets, shared, [&](unsigned i) {
                return keys[i] = shared.keys[row(i) + thread_index()];
            });
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                places[done + i] = recomputed(places[done + i] | digits[i]);
                Key* const place = output + shared.output_from[digits[i]] + row(i);
                if (row(i) < room) *place = keys[i];
            }
        }
    }

    HIPPRIM_FN static void store_values(const Params& params, Shared& shared, unsigned count,
                                        const Places& places, const Array<Value, Items>& values) {
        block_barrier();
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) shared.values[places[i] >> 8] = values[i];
        block_barrier();
        Value* const output = static_cast<Value*>(params.values_out) + thread_index();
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
