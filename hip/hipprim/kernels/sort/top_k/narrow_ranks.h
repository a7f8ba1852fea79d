// Finds more of a segment's first numbers than a block can hold. The k-th's rank is narrowed down a
// byte at a time, by a count of the keys that still share its bytes. Two more steps then tally and
// copy the keys up to it, in the input's order, for a stable sort.
//
// A wave reads its own part of a segment. The first step notes each granule's best rank, and the
// others skip the granules that hold nothing for them.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/sort/top_k/abi.h"
#include "hipprim/thread/key_ranks.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

template <class Key>
struct NarrowRanks {
    using Params = hipprim_top_many_params;
    using Functor = Nothing;
    using Rank = RankOf<Key>;
    using Tally = hipprim_top_tally;
    static constexpr unsigned max_threads = HIPPRIM_TOP_DIGITS, waves = max_threads / wave_size;
    static constexpr unsigned granule = HIPPRIM_TOP_GRANULE, items = granule / wave_size;
    static constexpr unsigned bytes = sizeof(Key), data_registers = items * registers_of<Rank> + 16;

    // Lanes that aim at one counter take turns, so each digit has several.
    static constexpr unsigned copies = 4;

    struct Shared {
        u32 counts[HIPPRIM_TOP_DIGITS][copies];
        BlockFold<u64, max_threads> through_digit;
        BlockFold<Tally, max_threads> earlier_blocks, own_block;
        u64 wanted;
        u32 digit;
    };

    // The k-th has a rank from `least` to `most`, and is the `wanted`-th among such keys.
    struct Range {
        Rank least, most;
        u64 wanted;
    };

    struct Work {
        u64 segment;
        u32 block;
        Stretch keys;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const u64 segment = quotient(grid.block, params.blocks_per_segment);
        const Stretch keys = segment_at(params.top.segments, segment, length_of(params.top.length));
        const Work work{segment,
                        u32(grid.block - segment * params.blocks_per_segment),
                        {uniform_u64(keys.first), uniform_u64(keys.count)}};
        if (params.step > bytes) pad(params, work);
        if (work.keys.count == 0) return;
        const Range range = narrowed(params, work, shared);
        if (params.step < bytes)
            count_digits(reread(params), work, range, shared);
        else if (params.step == bytes)
            tally(reread(params), work, range, shared);
        else
            copy(reread(params), work, range, shared);
    }

    HIPPRIM_FN static u64* counts_of(const Params& params, const Work& work, unsigned step) {
        return params.counts + (work.segment * bytes + step) * HIPPRIM_TOP_DIGITS;
    }

    HIPPRIM_FN static unsigned shift_of(unsigned step) { return 8 * (bytes - 1 - step); }

    // What the earlier steps' counts say.
    HIPPRIM_FN static Range narrowed(const Params& params, const Work& work, Shared& shared) {
        Range range{0, Key(~Key(0)), lesser(params.top.k, work.keys.count)};
        if (thread_index() == 0) shared.digit = 0, shared.wanted = 0;
        HIPPRIM_NO_UNROLL
        for (unsigned step = 0; step < lesser(params.step, bytes); ++step) {
            const u64 own = counts_of(params, work, step)[thread_index()],
                      before = shared.through_digit(own, Sum()).through_thread - own;
            if (before < range.wanted && range.wanted <= before + own)
                shared.digit = thread_index(), shared.wanted = range.wanted - before;
            block_barrier();
            range.least |= Rank(shared.digit) << shift_of(step);
            range = {range.least, range.least | ((Rank(1) << shift_of(step)) - 1), shared.wanted};
        }
        return range;
    }

    // Calls `visit(ranks, real, first)` for each of this wave's granules that may have a rank up to
    // `most`. Rank `i` is that of the key at `first + i * wave_size`, if `i < real`.
    template <class Visit>
    HIPPRIM_FN static void for_each_granule(const Params& params, const Work& work, Rank most,
                                            Visit visit) {
        const u64 granules = (work.keys.count + granule - 1) / granule,
                  each = quotient(granules - 1, params.blocks_per_segment * waves) + 1,
                  begin = (work.block * waves + wave_index()) * each,
                  end = lesser(begin + each, granules);
        const Key* const keys = static_cast<const Key*>(params.top.compared) + work.keys.first;
        Key* const bests =
            static_cast<Key*>(params.bests) + work.keys.first / granule + work.segment;
        const KeyRanks<Key> ranks_of(params.top.order);
        HIPPRIM_NO_UNROLL
        for (u64 batch = begin; ballot(batch < end); batch += wave_size) {
            const u64 own = batch + lane_index();
            HIPPRIM_NO_UNROLL
            for (LaneMask left = ballot(own < end && (params.step == 0 || bests[own] <= most));
                 left; left &= left - 1) {
                const u64 which = batch + lowest_bit(left), start = which * granule;
                const unsigned count = unsigned(lesser<u64>(work.keys.count - start, granule));
                Array<Key, items> loaded;
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < items; ++i)
                    loaded[i] = (keys + start)[lesser(i * wave_size + lane_index(), count - 1)];
                const auto ranks = ranks_of(loaded);
                if (params.step == 0) note_best(ranks, bests + which);
                visit(ranks, (count + wave_size - 1 - lane_index()) / wave_size,
                      start + lane_index());
            }
        }
    }

    HIPPRIM_FN static void note_best(const Array<Rank, items>& ranks, Key* place) {
        Rank best = ranks[0];
        HIPPRIM_UNROLL
        for (unsigned i = 1; i < items; ++i) best = lesser(best, ranks[i]);
        best = wave_scan(best, lane_index(), [](Rank a, Rank b) { return lesser(a, b); });
        if (lane_index() == wave_size - 1) store_contended(place, Key(best));
    }

    HIPPRIM_FN static void count_digits(const Params& params, const Work& work, const Range& range,
                                        Shared& shared) {
        u32(&own)[copies] = shared.counts[thread_index()];
        for (u32& count : own) count = 0;
        block_barrier();
        const unsigned shift = shift_of(params.step);
        for_each_granule(params, work, range.most, [&](const auto& ranks, unsigned real, u64) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < items; ++i) {
                if (i < real && ranks[i] - range.least <= range.most - range.least)
                    fetch_increment(&shared.counts[u8(ranks[i] >> shift)][lane_index() % copies]);
            }
        });
        block_barrier();
        u64 sum = 0;
        for (const u32 count : own) sum += count;
        if (sum) fetch_add(counts_of(params, work, params.step) + thread_index(), sum);
    }

    struct Add {
        HIPPRIM_FN Tally operator()(const Tally& a, const Tally& b) const {
            return {a.before + b.before, a.ties + b.ties};
        }
    };

    HIPPRIM_FN static Tally* tallies_of(const Params& params, const Work& work, u32 block) {
        return params.tallies + (work.segment * params.blocks_per_segment + block) * waves;
    }

    HIPPRIM_FN static void tally(const Params& params, const Work& work, const Range& range,
                                 Shared& shared) {
        u32 before = 0, ties = 0;
        for_each_granule(params, work, range.most, [&](const auto& ranks, unsigned real, u64) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < items; ++i) {
                before += i < real && ranks[i] < range.most;
                ties += i < real && ranks[i] == range.most;
            }
        });
        const Tally through_thread = shared.own_block({before, ties}, Add()).through_thread;
        if (lane_index() == wave_size - 1)
            tallies_of(params, work, work.block)[wave_index()] = through_thread;
    }

    HIPPRIM_FN static void copy(const Params& params, const Work& work, const Range& range,
                                Shared& shared) {
        Tally so_far{};
        HIPPRIM_NO_UNROLL
        for (u32 block = thread_index(); block < work.block; block += max_threads)
            so_far = Add()(so_far, tallies_of(params, work, block)[waves - 1]);
        so_far = shared.earlier_blocks(so_far, Add()).of_all;
        if (wave_index() > 0)
            so_far = Add()(so_far, tallies_of(params, work, work.block)[wave_index() - 1]);

        const u64 k = params.top.k, first_place = work.segment * k;
        const u64 ties_taken = lesser(so_far.ties, range.wanted);
        u64 place = so_far.before + ties_taken, ties_left = range.wanted - ties_taken;
        for_each_granule(
            params, work, range.most, [&](const auto& ranks, unsigned real, u64 first) {
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < items; ++i) {
                    const bool is_tie = i < real && ranks[i] == range.most;
                    const LaneMask ties = ballot(is_tie);
                    const bool is_taken =
                        is_tie ? count_below(ties) < ties_left : i < real && ranks[i] < range.most;
                    const LaneMask taken = ballot(is_taken);
                    // Only bad offsets can make too many.
                    if (const u64 own = place + count_below(taken); is_taken && own < k) {
                        static_cast<Key*>(params.ranks)[first_place + own] = Key(ranks[i]);
                        store_index(params.places, first_place + own, first + i * wave_size);
                    }
                    place += count_bits(taken), ties_left -= count_bits(ties & taken);
                }
            });
    }

    // A short segment's spare places get the last rank, which a stable sort leaves at the end.
    HIPPRIM_FN static void pad(const Params& params, const Work& work) {
        const u64 k = params.top.k;
        HIPPRIM_NO_UNROLL
        for (u64 own = work.keys.count + work.block * max_threads + thread_index(); own < k;
             own += params.blocks_per_segment * max_threads) {
            static_cast<Key*>(params.ranks)[work.segment * k + own] = Key(~Key(0));
            store_index(params.places, work.segment * k + own, 0);
        }
    }
};

HIPPRIM_END
