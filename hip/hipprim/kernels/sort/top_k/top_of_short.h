// The top of short segments, each of which a few lanes hold in their registers. Each lane sorts its
// own keys, and the lanes then pick the first of their first ones, again and again.
#pragma once

#include "hipprim/grid/offsets_check.h"
#include "hipprim/kernels/sort/top_k/entries.h"
#include "hipprim/kernels/sort/top_k/take_first.h"
#include "hipprim/thread/loose_runs.h"
#include "hipprim/thread/network.h"

HIPPRIM_BEGIN

template <class Key, class Less, unsigned Threads, unsigned Items>
struct TopOfShort {
    using Params = hipprim_top_few_params;
    using Functor = Less;
    using Shared = Nothing;
    using Ranking = Entries<Key, Less>;
    using Entry = typename Ranking::Entry;
    static constexpr unsigned run_len = items_in_word<Key, Items>, rows = Items / run_len;
    static constexpr unsigned max_threads = Threads,
                              data_registers = (Items + 2) * registers_of<Entry>;

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared&, GridPosition grid) {
        const hipprim_top& top = params.top;
        const unsigned lanes = 1 << params.lane_shift, lane = lane_index() & (lanes - 1);
        const u64 segment = (grid.block * Threads + thread_index()) >> params.lane_shift;
        const Stretch keys = checked_segment(params, segment, lane);
        const bool is_own = segment < top.segments.count.most && keys.count < params.long_from;
        const u32 count = is_own ? u32(keys.count) : 0, wanted = u32(lesser<u64>(count, top.k));
        if (is_own) write_spares(top, segment, wanted + lane, lanes);

        const Ranking ranking(top.order, less);
        const auto& order = ranking.order();
        auto entries =
            load(static_cast<const Key*>(top.compared) + keys.first, count, lanes, ranking);
        sort_unstably(entries, order);
        HIPPRIM_NO_UNROLL
        for (u32 done = 0; ballot(done < wanted); done += lanes) {
            // Each lane keeps one result, so that they are written together.
            u32 own = 0;
            HIPPRIM_NO_UNROLL
            for (unsigned turn = 0; turn < lanes && ballot(done + turn < wanted); ++turn) {
                const Entry through_lane = wave_scan_groups(
                    entries[0], lanes, true,
                    [&](const Entry& a, const Entry& b) { return first_of(a, b, order); });
                const u32 first =
                    shuffle(Ranking::position(through_lane), lane_index() | (lanes - 1));
                if (turn == lane) own = first;
                drop_first(entries, Ranking::position(entries[0]) == first, top.k);
            }
            if (done + lane < wanted)
                write_result(reread(params).top, segment * top.k + done + lane, keys.first, own);
        }
    }

    // No entry past a lane's first `k` can be taken, so a small `k` saves half the work.
    HIPPRIM_FN static void drop_first(Array<Entry, Items>& entries, bool drops, u64 k) {
        const auto move_up = [&](unsigned i) {
            const Entry next = i + 1 < Items ? entries[(i + 1) % Items] : Ranking::none();
            entries[i] = choose(drops, next, entries[i]);
        };
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items / 2; ++i) move_up(i);
        if (k <= Items / 2) return;
        HIPPRIM_UNROLL
        for (unsigned i = Items / 2; i < Items; ++i) move_up(i);
    }

    HIPPRIM_FN static Stretch checked_segment(const Params& params, u64 segment, unsigned lane) {
        const hipprim_segments& segments = params.top.segments;
        const u64 len = length_of(params.top.length);
        if (segment >= segments.count.most) return {};
        if (!segments.offsets.items) return row_at(segments, segment, len);
        u64 ends[2];
        load_indices(segments.offsets, ends, [segment](unsigned end) { return segment + end; });
        if (lane == 0)
            check_segment(params.faults, segments.offsets, segment, ends, params.top.length.most);
        return between_offsets(segments.offsets, ends, len);
    }

    HIPPRIM_FN static Array<Entry, Items> load(const Key* keys, u32 count, unsigned lanes,
                                               const Ranking& ranking) {
        const auto run_at = [&](unsigned row) {
            const u32 start = (row * lanes + (lane_index() & (lanes - 1))) * run_len;
            return LooseRun{start, clamped_rest(count, start, run_len)};
        };
        const bool are_words = !ballot(count && (count % run_len || !starts_word<run_len>(keys)));
        const auto runs = load_loose_runs<run_len, rows>(keys, are_words, run_at);
        Array<Entry, Items> entries;
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < rows; ++row) {
            const auto own = ranking.of(runs[row], u32(run_at(row).first));
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < run_len; ++i)
                entries[row * run_len + i] = choose(i < run_at(row).count, own[i], Ranking::none());
        }
        return entries;
    }
};

HIPPRIM_END
