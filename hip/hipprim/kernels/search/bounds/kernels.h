// Binary search for many needles. A block makes the long steps in LDS, among keys spread over the
// range that its needles can fall in, which for sorted needles is narrow. The short steps go
// through dense samples, where four in a row touch one stretch of 16 keys.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/search/bounds/abi.h"
#include "hipprim/thread/orders.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

HIPPRIM_FN u64 level_start(const hipprim_sorted_keys& sorted, unsigned level) {
    return (sorted.length.most >> 4 * level) / 128 * 16;
}

// A thread for each key of the lowest level, which copies it to the higher ones that have it too.
struct TakeSamples : Untiled {
    using Params = hipprim_take_samples_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const hipprim_sorted_keys& sorted = params.sorted;
        const u64 end = (grid.block * max_threads + thread_index() + 1) << 4 * sorted.lowest_level;
        if (end > length_of(sorted.length)) return;
        const unsigned width = params.words_per_item,
                       top = lesser(lowest_bit(end) / 4, sorted.highest_level);
        with_word(params.word_bytes, [&](auto zero) {
            using Word = decltype(zero);
            const Word* const key = static_cast<const Word*>(sorted.keys) + (end - 1) * width;
            for (unsigned level = sorted.lowest_level; level <= top; ++level) {
                const u64 place = level_start(sorted, level) + (end >> 4 * level) - 1;
                for (unsigned i = 0; i < width; ++i)
                    static_cast<Word*>(sorted.samples)[place * width + i] = key[i];
            }
        });
    }
};

// The keys that end at multiples of `1 << shift`, wherever they lie closest together.
template <class Key>
class KeysAtSteps {
public:
    HIPPRIM_FN KeysAtSteps(const hipprim_sorted_keys& sorted, unsigned shift)
        : keys(static_cast<const Key*>(sorted.keys)) {
        const unsigned level = lesser(shift / 4, sorted.highest_level);
        if (level < sorted.lowest_level) return;
        keys = static_cast<const Key*>(sorted.samples) + level_start(sorted, level);
        level_shift = 4 * level;
    }

    HIPPRIM_FN const Key& before(u64 end) const { return keys[(end >> level_shift) - 1]; }

private:
    const Key* keys;
    unsigned level_shift = 0;
};

// `Held` keys fit in LDS: a power of two, or 0 for large ones.
template <class Key, class Less, unsigned Threads, unsigned Items, unsigned Held>
struct FindBounds {
    using Params = hipprim_search_params;
    using Functor = Less;
    static constexpr unsigned max_threads = Threads, tile = Threads * Items;
    static constexpr unsigned data_registers = Held ? Items * (2 * registers_of<Key> + 2) : 8;

    struct Shared {
        std::conditional_t<Held == 0, u8, Key> held[Held + Held / 32 + 1];
        u64 range[2];
        bool is_unsorted[Threads / wave_size];
    };

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared& shared,
                               GridPosition grid) {
        const u64 first = grid.block * tile;
        const unsigned count = unsigned(clamped_rest<u64>(length_of(params.length), first, tile));
        if (count == 0) return;
        const Key* const in_memory = static_cast<const Key*>(params.needles) + first;
        const auto own = [&](unsigned i) {
            return lesser(i * Threads + thread_index(), count - 1);
        };

        const u64 len = length_of(params.sorted.length);
        u64 bounds[Items] = {};
        if constexpr (Held == 0) {
            bounds[0] = finish(params, len, in_memory[own(0)], 0, highest_bit(len | 1) + 1, less);
        } else {
            Key needles[Items];
            bool is_unsorted = false;
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Items; ++i) {
                needles[i] = in_memory[own(i)];
                is_unsorted |= lies_before(needles[i], in_memory[own(i) - (own(i) > 0)], false,
                                           params.flip, less);
            }
            find_range(params, len, in_memory, count, is_unsorted, shared, less);
            const unsigned low_bits = search_held(params, needles, shared, bounds, less);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Items; ++i)
                bounds[i] = finish(params, len, needles[i], bounds[i], low_bits, less);
        }
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            if (i * Threads + thread_index() < count)
                store_index(params.output, first + own(i), bounds[i]);
        }
        if (!params.ends.items) return;
        // Each thread reads back its own bounds, which keeps this loop out of the search's
        // registers.
        HIPPRIM_NO_UNROLL
        for (unsigned i = thread_index(); i < count; i += Threads)
            store_index(
                params.ends, first + i,
                end_of_ties(params, len, in_memory[i], index_at(params.output, first + i), less));
    }

    // Ties are usually few, so the steps from the lower bound double until one passes them, and
    // then halve.
    HIPPRIM_FN static u64 end_of_ties(const Params& params, u64 len, const Key& needle, u64 end,
                                      const Less& less) {
        const Key* const keys = static_cast<const Key*>(params.sorted.keys);
        bool is_growing = true;
        HIPPRIM_NO_UNROLL
        for (u64 step = 1; step; step = is_growing ? 2 * step : step / 2) {
            if (end + step <= len &&
                lies_before(keys[end + step - 1], needle, true, params.flip, less))
                end += step;
            else
                is_growing = false;
        }
        return end;
    }

    HIPPRIM_FN static bool counts(const Params& params, const Key& key, const Key& needle,
                                  const Less& less) {
        return lies_before(key, needle, params.counts_ties, params.flip, less);
    }

    // The least and the greatest bound that the block's needles can have.
    HIPPRIM_FN static void find_range(const Params& params, u64 len, const Key* needles,
                                      unsigned count, bool is_unsorted, Shared& shared,
                                      const Less& less) {
        is_unsorted = ballot(is_unsorted);
        if (lane_index() == 0) shared.is_unsorted[wave_index()] = is_unsorted;
        block_barrier();
        if (const unsigned side = wave_index(); side < 2) {
            u64 bound = side ? len : 0;
            if (!ballot(shared.is_unsorted[lane_index() % (Threads / wave_size)]))
                bound = bound_by_wave(params, len, needles[side ? count - 1 : 0], less);
            if (lane_index() == 0) shared.range[side] = bound;
        }
        block_barrier();
    }

    // Sixteen lanes make four steps at once.
    HIPPRIM_FN static u64 bound_by_wave(const Params& params, u64 len, const Key needle,
                                        const Less& less) {
        u64 bound = 0;
        for (int shift = highest_bit(len | 1) / 4 * 4; shift >= 0; shift -= 4) {
            const u64 end = bound + (u64(lane_index() + 1) << shift);
            const bool is_real = lane_index() < 15 && end <= len;
            const KeysAtSteps<Key> keys(params.sorted, shift);
            bound +=
                u64(count_bits(ballot(is_real && counts(params, keys.before(end), needle, less))))
                << shift;
        }
        return bound;
    }

    // Returns how many of the bounds' low bits are still to find.
    HIPPRIM_FN static unsigned search_held(const Params& params, const Key (&needles)[Items],
                                           Shared& shared, u64 (&bounds)[Items], const Less& less) {
        const u64 low = uniform_u64(shared.range[0]),
                  high = greater(low, uniform_u64(shared.range[1]));
        unsigned shift = 0;
        while ((high >> shift) - (low >> shift) >= Held) ++shift;
        const u64 skipped = low >> shift;
        const unsigned held = unsigned((high >> shift) - skipped);
        // Steps of powers of two would otherwise all meet in one bank.
        const auto slot = [&](unsigned end) -> Key& { return shared.held[end + end / 32]; };
        const KeysAtSteps<Key> keys(params.sorted, shift);
        for (unsigned end = thread_index() + 1; end <= held; end += Threads)
            slot(end) = keys.before((skipped + end) << shift);
        block_barrier();

        unsigned passed[Items] = {};
        HIPPRIM_NO_UNROLL
        for (unsigned step = held ? 1u << highest_bit(held) : 0; step; step /= 2) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Items; ++i) {
                const unsigned end = lesser(passed[i] + step, held);
                if (counts(params, slot(end), needles[i], less)) passed[i] = end;
            }
        }
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) bounds[i] = (skipped + passed[i]) << shift;
        return shift;
    }

    // One needle at a time: with more in flight, a stretch of keys leaves the cache between its
    // steps.
    HIPPRIM_FN static u64 finish(const Params& params, u64 len, const Key& needle, u64 bound,
                                 unsigned low_bits, const Less& less) {
        HIPPRIM_NO_UNROLL
        for (unsigned shift = low_bits; shift-- > 0;) {
            const u64 end = bound + (u64(1) << shift);
            if (end <= len &&
                counts(params, KeysAtSteps<Key>(params.sorted, shift).before(end), needle, less))
                bound = end;
        }
        return bound;
    }
};

HIPPRIM_END
