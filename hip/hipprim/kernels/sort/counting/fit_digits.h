// A level's first step: a block fits one part's digits to a sample of its keys, and lists its
// chunks. A misleading sample costs time, not order.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/block/sort.h"
#include "hipprim/grid/length.h"
#include "hipprim/kernels/sort/counting/digit_map.h"
#include "hipprim/kernels/sort/counting/fan_out.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

template <class Key>
struct FitDigits {
    using Params = hipprim_count_params;
    using Functor = Nothing;
    using Rank = RankOf<Key>;
    using Map = hipprim_digit_map;
    static constexpr unsigned max_threads = HIPPRIM_DIGITS, items = 9, neighbours = 3,
                              data_registers = 40;
    static constexpr unsigned samples = max_threads * items, rank_bits = 8 * sizeof(Rank);
    static constexpr Rank last_rank = ~Rank(0);
    using Sample = Array<Rank, items>;

    // How a sample lies in equally wide digits. A lumpy one would make buckets that are too long.
    enum Spread { flat, uneven, lumpy };

    struct Shared {
        SharedTile<Rank, Nothing, max_threads, is_sampled<Key> ? items : 1, 1> sorted;
        u32 counts[HIPPRIM_DIGITS];
        BlockFold<Rank, max_threads> least, most;
        BlockFold<u32, max_threads> open, overfull, squares;
        BlockAny<max_threads> falls;
        u32 first_chunk;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const unsigned thread = thread_index();
        hipprim_long_bucket bucket{0, length_of(params.length)};
        if (params.level > 0) {
            if (grid.block >= params.lengths->parts[params.level]) return;
            bucket = params.long_buckets[grid.block];
        } else if (thread == 0) {
            *params.lengths = {{bucket.len > 0}, {}, 0};
            if (params.merged.header) *params.merged.header = {};
        }
        if (bucket.len == 0) return;
        hipprim_part& part = params.parts[grid.block];
        const u32 chunk_len = params.tile_len * params.tiles_per_chunk,
                  chunks = u32((bucket.len - 1) / chunk_len + 1);
        if (thread == 0)
            shared.first_chunk = fetch_add(&params.lengths->chunks[params.level], chunks);
        shared.counts[thread] = part.counts[thread] = 0;

        // A narrow key's second level has no way to leave a sorted part where it is.
        const bool has_sample = is_sampled<Key> || params.level == 0;
        const Sample sample = has_sample ? take_sample(params, bucket) : Sample{};
        bool falls = !has_sample;
        HIPPRIM_UNROLL
        for (unsigned i = 1; i < items; ++i)
            falls |= sample[i] < sample[i - (i % neighbours ? 1 : neighbours)];
        const bool may_be_sorted = !shared.falls(falls);
        Map map{};
        if constexpr (is_sampled<Key>) {
            map = fit(params, bucket.len, sample, shared, grid.block);
        } else {
            map.shift = HIPPRIM_DIGIT_BITS * (params.levels_left - 1);
            part.widths[thread] = params.levels_left == 1 ? HIPPRIM_ONE_RANK : HIPPRIM_FEW_RANKS;
            if (thread == 0) part.misled_above = bucket.len;
        }

        for (u64 chunk = thread; chunk < chunks; chunk += max_threads)
            params.chunks[shared.first_chunk + chunk] = {
                bucket.first + chunk * chunk_len,
                u32(lesser<u64>(bucket.len - chunk * chunk_len, chunk_len)), u32(grid.block)};
        if (thread > 0) return;
        map.may_be_sorted = may_be_sorted;
        part.map = map;
        part.first = bucket.first, part.len = bucket.len;
        part.is_unsorted = !may_be_sorted;
        part.first_chunk = shared.first_chunk;
    }

    // A few neighbouring keys from a hashed place in each of many equal stretches, in order.
    HIPPRIM_FN static Sample take_sample(const Params& params, const hipprim_long_bucket& bucket) {
        constexpr unsigned places = samples / neighbours;
        const Key* const all = static_cast<const Key*>(params.from.keys) + bucket.first;
        const u64 whole = bucket.len / places;
        const u32 rest = u32(bucket.len % places);
        Array<Key, items> keys;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) {
            const u32 which = thread_index() * (items / neighbours) + i / neighbours;
            u32 hash = which * 0x9e3779b9u;
            hash = (hash ^ hash >> 15) * 0x85ebca6bu;
            const u64 place =
                which * whole + which * rest / places + (u64(hash) * u32(whole) >> 32);
            keys[i] = all[lesser(place + i % neighbours, bucket.len - 1)];
        }
        return KeyRanks<Key>(params.flip, params.infinity)(keys);
    }

    // Takes the cheapest map that splits the sample well, and notes each digit's width.
    HIPPRIM_FN static Map fit(const Params& params, u64 len, const Sample& sample, Shared& shared,
                              u64 part) {
        const unsigned digit = thread_index();
        u8& width = params.parts[part].widths[digit];
        Rank least = sample[0], most = sample[0];
        HIPPRIM_UNROLL
        for (unsigned i = 1; i < items; ++i)
            least = lesser(least, sample[i]), most = greater(most, sample[i]);
        least = ~shared.least(Rank(~least), Greater()).of_all;
        most = shared.most(most, Greater()).of_all;
        const FanOut fan_out(params, len);
        if (digit == 0) params.parts[part].misled_above = greater(len / 8, 4 * fan_out.room);

        // One level or two can give each rank of a short span a digit, however unevenly they occur.
        const unsigned span_bits =
            greater<unsigned>(highest_bit(Rank((most - least) | 1)) + 1, HIPPRIM_DIGIT_BITS);
        if (span_bits <= (fan_out.is_last ? 1 : 2) * HIPPRIM_DIGIT_BITS) {
            const bool is_exact = span_bits == HIPPRIM_DIGIT_BITS;
            const Map map =
                by_bits(least, most, span_bits, is_exact ? span_bits : (span_bits + 1) / 2);
            // A frequent key in an open digit would have to be sorted again.
            if (count_open(map, sample, shared) <= samples / 16) {
                width = is_open(map, digit) ? HIPPRIM_WIDE
                        : is_exact          ? HIPPRIM_ONE_RANK
                                            : HIPPRIM_FEW_RANKS;
                return map;
            }
        }
        width = HIPPRIM_WIDE;
        const Spread spread =
            try_map(evenly(least, most, fan_out.digits), fan_out, len, sample, shared);
        if (spread != lumpy)
            return evenly(least, most, spread == flat ? fan_out.fewer_digits : fan_out.digits);

        // Splitters from a sample make buckets of uneven length, which must still fit a tile.
        const unsigned depth = lesser<unsigned>(
            highest_bit(fan_out.digits * (fan_out.is_last ? 7 : 3) / 2), HIPPRIM_DIGIT_BITS);
        if (plant_tree(sample, depth, shared, DigitMap<Key>::tree_of(params, part)))
            width = HIPPRIM_ONE_RANK;
        return {0, 0, 0, 0, depth, false};
    }

    // The span has 2^span_bits ranks, with the sample in its middle. The digit is its leading bits.
    HIPPRIM_FN static Map by_bits(Rank least, Rank most, unsigned span_bits, unsigned digit_bits) {
        const Rank span = (Rank(1) << span_bits) - 1, margin = (span - (most - least)) / 2;
        return {lesser(Rank(least - lesser(least, margin)), Rank(~span)),
                span,
                rank_bits - span_bits,
                1u << digit_bits,
                0,
                false};
    }

    // The outermost digits of such a map also take the keys beyond its span, if there can be any.
    HIPPRIM_FN static bool is_open(const Map& map, unsigned digit) {
        return (digit == 0 && map.least > 0) ||
               (digit == map.scale - 1 && Rank(map.least + map.span) < last_rank);
    }

    HIPPRIM_FN static u32 count_open(const Map& map, const Sample& sample, Shared& shared) {
        const auto digits = DigitMap<Key>(map).evenly(sample);
        u32 count = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) count += is_open(map, digits[i]);
        return shared.open(count, Sum()).of_all;
    }

    HIPPRIM_FN static Map evenly(Rank least, Rank most, unsigned digits) {
        // The sample has missed some keys at both ends.
        const Rank margin = (most - least) / 1024;
        least -= lesser(least, margin);
        const Rank span = most + lesser(Rank(~most), margin) - least;
        const unsigned shift = rank_bits - 1 - highest_bit(span);
        const u64 scale = (u64(digits) << 32) / (u64(leading_word(span, shift)) + 1);
        return {least, span, shift, u32(scale), 0, false};
    }

    HIPPRIM_FN static Spread try_map(const Map& map, const FanOut& fan_out, u64 len,
                                     const Sample& sample, Shared& shared) {
        const auto digits = DigitMap<Key>(map).evenly(sample);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) fetch_increment(&shared.counts[digits[i]]);
        block_barrier();
        const u32 count = shared.counts[thread_index()];
        // Chance alone seldom takes a count this far above the mean.
        const bool stands_out = count > 2 * samples / fan_out.digits + 4;
        const bool is_overfull = stands_out && count * len > fan_out.room * samples;
        if (shared.overfull(is_overfull ? count : 0, Sum()).of_all > samples / 32) return lumpy;
        // For flat keys, chi squared is about the number of digits.
        const u32 chi_squared =
            shared.squares(count * count, Sum()).of_all * fan_out.digits / samples - samples;
        return chi_squared < fan_out.digits * 9 / 8 + 20 ? flat : uneven;
    }

    // The splitters are the sample's quantiles. Where two are the same key, the second becomes the
    // next rank, so that the key has a digit to itself. Returns whether this thread's digit is
    // such.
    HIPPRIM_FN static bool plant_tree(const Sample& sample, unsigned depth, Shared& shared,
                                      typename DigitMap<Key>::Tree& tree) {
        shared.sorted.put({sample, {}});
        shared.sorted.put(block_sort(shared.sorted, 0, samples, {0, 0}, IntegerOrder()));
        block_barrier();
        const unsigned digit = thread_index(), digits = 1 << depth;
        if (digit == 0 || digit >= digits) return false;
        const auto first_rank_of = [&](unsigned which) {
            const Rank* const sorted = shared.sorted.keys;
            const Rank quantile = sorted[which * (samples >> depth)];
            const bool repeats = which > 1 && quantile == sorted[(which - 1) * (samples >> depth)];
            return Rank(quantile + (repeats && quantile < last_rank));
        };
        const Rank first = first_rank_of(digit);
        tree[(digits + digit) >> (lowest_bit(digit) + 1)] = first;
        return digit + 1 < digits ? first_rank_of(digit + 1) - first == 1 : first == last_rank;
    }
};

HIPPRIM_END
