// What the two kernels of the last step share. Each finds its own way where a tile's items belong.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/block/striped_tile.h"
#include "hipprim/grid/length.h"
#include "hipprim/kernels/sort/counting/abi.h"
#include "hipprim/thread/key_ranks.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

// Each function is called by the whole block.
template <class Key, class Value, unsigned Threads, unsigned Items>
class LastTile : public StripedTile<Threads, Items> {
    using Params = hipprim_finish_params;
    static constexpr bool has_values = !std::is_empty_v<Value>;
    static_assert(std::is_same_v<Key, RankOf<Key>>);

public:
    using Keys = Array<Key, Items>;
    using Places = Array<u32, Items>;

    struct Range {
        Key least, most;
    };

    struct Folds {
        BlockFold<Key, Threads> least, most;
        BlockAny<Threads> falls;
    };

    // A barrier lies between the two uses.
    union Sorted {
        Key keys[Threads * Items];
        Value values[has_values ? Threads * Items : 1];
    };

    HIPPRIM_FN LastTile(const Params& params, const hipprim_last_tile& job)
        : StripedTile<Threads, Items>(uniform(job.count)),
          params(params),
          first(uniform_u64(job.first)),
          side(uniform(job.side)),
          // A tile that is only copied may yet be merged, which needs its keys.
          drops_keys(params.drops_keys && uniform(job.needs_sort)) {}

    HIPPRIM_FN Keys load_keys() const {
        return this->load(static_cast<const Key*>(source().keys) + first);
    }

    template <unsigned Count>
    HIPPRIM_FN Array<Key, Count> ranks_of(const Array<Key, Count>& keys) const {
        return KeyRanks<Key>(params.flip, params.infinity)(keys);
    }

    HIPPRIM_FN static Range range_of(const Keys& ranks, Folds& folds) {
        Key least = ranks[0], most = ranks[0];
        HIPPRIM_UNROLL
        for (unsigned i = 1; i < Items; ++i)
            least = lesser(least, ranks[i]), most = greater(most, ranks[i]);
        return {Key(~broadcast(folds.least(Key(~least), Greater()).of_all, 0)),
                broadcast(folds.most(most, Greater()).of_all, 0)};
    }

    HIPPRIM_FN void copy(const Keys& keys) const {
        [[maybe_unused]] const auto values = load_values();
        this->store(output<Key>(params.output.keys), [&](unsigned i) { return keys[i]; });
        if constexpr (has_values)
            this->store(output<Value>(params.output.values), [&](unsigned i) { return values[i]; });
    }

    // Moves the items to their places in the output. Unless those are sure, it first checks them,
    // and mends neighbours that are the wrong way round. If that is not enough, it returns false
    // with nothing written.
    HIPPRIM_FN bool write(const Keys& keys, Places& places, bool is_sure, Sorted& sorted,
                          Folds& folds) const {
        const auto tile = this->anew();
        tile.put(keys, places, sorted.keys);
        block_barrier();
        [[maybe_unused]] const auto values = load_values();
        if (!is_sure && has_fall(sorted, folds) &&
            (sizeof(Key) < 8 || !mend(places, sorted, folds)))
            return false;
        if (!drops_keys)
            tile.store(output<Key>(params.output.keys),
                       [&](unsigned i) { return sorted.keys[tile.position(i)]; });
        if constexpr (has_values) {
            block_barrier();
            tile.put(values, places, sorted.values);
            block_barrier();
            tile.store(output<Value>(params.output.values),
                       [&](unsigned i) { return sorted.values[tile.position(i)]; });
        }
        return true;
    }

private:
    HIPPRIM_FN hipprim_sort_side source() const {
        const Params& fresh = reread(params);
        const auto pick = [&](void* input, void* output, void* other) {
            return side == HIPPRIM_INPUT_SIDE    ? input
                   : side == HIPPRIM_OUTPUT_SIDE ? output
                                                 : other;
        };
        return {pick(fresh.input.keys, fresh.output.keys, fresh.other.keys),
                pick(fresh.input.values, fresh.output.values, fresh.other.values)};
    }

    template <class T>
    HIPPRIM_FN T* output(void* array) const {
        return static_cast<T*>(array) + first;
    }

    HIPPRIM_FN Array<Value, Items> load_values() const {
        Array<Value, Items> values{};
        if constexpr (has_values) {
            if (const void* const array = source().values)
                return this->load(static_cast<const Value*>(array) + first);
            const auto tile = this->anew();
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Items; ++i) values[i] = Value(first + tile.position(i));
        }
        return values;
    }

    HIPPRIM_FN bool has_fall(const Sorted& sorted, Folds& folds) const {
        const auto tile = this->anew();
        bool falls = false;
        tile.for_each([&](unsigned i, bool is_real) {
            const unsigned place = tile.position(i);
            const auto pair = ranks_of(
                Array<Key, 2>{{sorted.keys[i || place ? place - 1 : 0], sorted.keys[place]}});
            falls |= is_real && pair[1] < pair[0];
        });
        return folds.falls(falls);
    }

    // One round of odd-even transposition. Only 8-byte keys are worth its code.
    HIPPRIM_FN bool mend(Places& places, Sorted& sorted, Folds& folds) const {
        HIPPRIM_NO_UNROLL
        for (unsigned parity = 0; parity < 2; ++parity) {
            const auto is_fall = [&](unsigned low) {
                if (low >= this->count - 1) return false;
                const auto pair = ranks_of(Array<Key, 2>{{sorted.keys[low], sorted.keys[low + 1]}});
                return pair[1] < pair[0];
            };
            this->anew().for_each([&](unsigned i, bool) {
                const unsigned low = places[i] - ((places[i] ^ parity) & 1);
                if (is_fall(low)) places[i] = 2 * low + 1 - places[i];
            });
            block_barrier();
            for (unsigned low = 2 * thread_index() + parity; low < this->count;
                 low += 2 * Threads) {
                if (!is_fall(low)) continue;
                const Key later = sorted.keys[low];
                sorted.keys[low] = sorted.keys[low + 1], sorted.keys[low + 1] = later;
            }
            block_barrier();
        }
        return !has_fall(sorted, folds);
    }

    const Params& params;
    const u64 first;
    const unsigned side;
    const bool drops_keys;
};

HIPPRIM_END
