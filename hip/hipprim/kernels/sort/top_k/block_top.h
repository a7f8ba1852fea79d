// A block finds the first `k` entries of any number of keys, in one reading.
//
// A sample sets a bar that few more than `k` keys are likely to pass. Those that do are gathered in
// shared memory and sorted. If they fill it, the first `k` so far set a higher bar. If too few have
// passed, the keys are read again with none. So a misleading sample costs only time.
#pragma once

#include "hipprim/block/segment_heads.h"
#include "hipprim/block/sort.h"
#include "hipprim/kernels/sort/top_k/entries.h"
#include "hipprim/thread/loose_runs.h"
#include "hipprim/thread/operators.h"
#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

// Lives in shared memory, and has room for `Held` entries for each thread.
template <class Key, class Less, unsigned Threads, unsigned Items, unsigned Held>
class BlockTop {
    using Ranking = Entries<Key, Less>;
    using Entry = typename Ranking::Entry;
    using Shape = RegisterTile<Threads, Items, Transfer::vectorize, Transfer::vectorize,
                               BlockScan::warp_scan, Key>;
    using Tile = SharedTile<Entry, Nothing, Threads, Held, 1>;
    static constexpr unsigned room = Threads * Held;
    static constexpr u32 all_items = ~0u >> (32 - Items);

    // How far a wave has read, and which of this thread's keys there it has yet to look at.
    struct Cursor {
        u32 done = 0, left = all_items;
    };

    // Each of its entries is the first of `items` keys from each of `lanes` lanes.
    struct Sample {
        unsigned items, lanes, bar;
    };

public:
    // Called by the whole block. `k` must be less than the room.
    HIPPRIM_FN void find(const Key* keys, u32 count, u32 k, const Ranking& ranking) {
        const Sample sample = plan_sample(count, k);
        bool is_sampling = sample.bar < Threads / sample.lanes;
        if (is_sampling) take_sample(keys, count, sample, ranking);
        Entry bar = Ranking::none();
        Cursor cursor;
        // One loop keeps the sort's code from being there three times.
        HIPPRIM_NO_UNROLL
        for (u32 kept = 0;;) {
            if (thread_index() == 0) filled = is_sampling ? Threads / sample.lanes : kept;
            block_barrier();
            if (!is_sampling) {
                gather(keys, count, bar, cursor, ranking);
                block_barrier();
            }
            const u32 found = uniform(filled);
            sort(lesser(found, room), ranking);
            if (is_sampling) {
                bar = tile.keys[sample.bar], is_sampling = false;
            } else if (found > room) {
                bar = tile.keys[k - 1], kept = k;
            } else if (found < lesser(k, count)) {
                bar = Ranking::none(), cursor = {};
            } else {
                return;
            }
        }
    }

    HIPPRIM_FN u32 position(unsigned rank) const { return Ranking::position(tile.keys[rank]); }

private:
    // The bar is the sample's entry before which the true k-th is very unlikely to lie.
    HIPPRIM_FN static Sample plan_sample(u32 count, u32 k) {
        if (count <= Threads || count < 3 * k) return {0, 1, Threads};
        const unsigned items = lesser(count / greater(2 * k, Threads), Items);
        // So many of the first `k` keys are expected in the sample. Some share an entry.
        const f32 hits = f32(k) * f32(items * Threads) / f32(count);
        u32 root = 1;
        while (root * root < hits) ++root;
        // Fewer entries are ranked sooner, but the bar should lie in their better half.
        const u32 most = lesser(u32(hits) + 3 * root + 2, k);
        const unsigned lanes = most <= Threads / 8 ? 4 : most <= Threads / 4 ? 2 : 1;
        const u32 entries = u32(hits / (1 + hits * lanes / (2 * Threads)));
        return {items, lanes, lesser(entries + 3 * root + 1, k - 1)};
    }

    // Each thread looks at neighbouring keys within its own equal part.
    HIPPRIM_FN void take_sample(const Key* keys, u32 count, const Sample& sample,
                                const Ranking& ranking) {
        constexpr unsigned run = Shape::run;
        const bool fits_words = count / Threads >= round_up(sample.items, run) + run;
        u32 first = u32(u64(count) * thread_index() / Threads);
        if (fits_words) first = round_up(first, run);
        const unsigned loaded = fits_words ? round_up(sample.items, run) : sample.items;
        const auto run_at = [&](unsigned row) {
            return LooseRun{first + row * run, clamped_rest(loaded, row * run, run)};
        };
        const auto runs = load_loose_runs<run, Shape::rows>(
            keys, !ballot(!fits_words || !starts_word<run>(keys)), run_at);
        const auto& order = ranking.order();
        const auto first_of_two = [&](const Entry& a, const Entry& b) {
            return first_of(a, b, order);
        };
        Entry best = Ranking::none();
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const auto entries = ranking.of(runs[row], first + row * run);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < run; ++i) {
                if (row * run + i < sample.items) best = first_of_two(best, entries[i]);
            }
        }
        best = wave_scan<4>(best, thread_index() & (sample.lanes - 1), first_of_two);
        if ((thread_index() + 1) % sample.lanes == 0)
            tile.keys[thread_index() / sample.lanes] = best;
    }

    // Each wave reads on, up to the end or to a key for which there is no room.
    HIPPRIM_FN void gather(const Key* keys, u32 count, const Entry& bar, Cursor& cursor,
                           const Ranking& ranking) {
        const auto& order = ranking.order();
        HIPPRIM_NO_UNROLL
        for (; cursor.done + Shape::wave_start() < count; cursor = {cursor.done + Shape::tile}) {
            const unsigned in_tile = lesser(count - cursor.done, Shape::tile);
            const auto runs = load_runs<Shape, Shape::rows, true>(keys + cursor.done, in_tile, 0);
            const u32 real = cursor.left & ~bits_from<Shape>(in_tile);
            const bool wins_ties = cursor.done + Shape::wave_start() <= Ranking::position(bar);
            cursor.left = 0;
            HIPPRIM_UNROLL
            for (unsigned row = 0; row < Shape::rows; ++row) {
                const unsigned bit = row * Shape::run;
                cursor.left |= ranking.reaching(bar, wins_ties, runs[row], real >> bit) << bit;
            }
            // Few keys get this far, and loading those again is cheaper than code for each
            // register.
            HIPPRIM_NO_UNROLL
            for (cursor.left &= real; cursor.left; cursor.left &= cursor.left - 1) {
                const unsigned bit = lowest_bit(cursor.left);
                const u32 position =
                    cursor.done + Shape::run_start(bit / Shape::run) + bit % Shape::run;
                const Entry entry =
                    ranking.of(Array<Key, 1>{{load_words<Key>(keys, position)}}, position)[0];
                if (order(bar, entry)) continue;
                const u32 slot = fetch_increment(&filled);
                if (slot >= room) break;
                tile.keys[slot] = entry;
            }
            if (ballot(cursor.left)) return;
        }
    }

    // A few threads share out the entries to count those before one of them.
    HIPPRIM_FN void sort_by_counting(unsigned count, const Ranking& ranking) {
        constexpr unsigned batch = sizeof(Entry) > 8 ? 4 : 8;
        const unsigned shift = highest_bit(Threads / greater(count, Threads / 8)),
                       lanes = 1 << shift, which = thread_index() >> shift,
                       lane = thread_index() & (lanes - 1);
        const Entry own = tile.keys[which];
        unsigned rank = 0;
        HIPPRIM_NO_UNROLL
        for (unsigned first = lane * batch; which < count && first < count;
             first += lanes * batch) {
            const auto others = load_aligned<Array<Entry, batch>>(tile.keys + first);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i)
                rank += (first + i < count) & ranking.order()(others[i], own);
        }
        rank = wave_scan<8>(rank, lane, Sum());
        block_barrier();
        if (which < count && lane == lanes - 1) tile.keys[rank] = own;
    }

    HIPPRIM_FN void sort(unsigned count, const Ranking& ranking) {
        // Counting is quick for a few entries, but needs an order that is consistent.
        if (is_built_in<Less> && count <= Threads) {
            sort_by_counting(count, ranking);
        } else {
            const auto row = block_sort(tile, 0, count, {0, 0}, ranking.order());
            block_barrier();
            tile.put(row);
        }
        block_barrier();
    }

    Tile tile;
    u32 filled;
};

HIPPRIM_END
