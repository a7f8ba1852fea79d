// Folds stretches of items, each with a group of neighbouring threads. What is combined with what
// depends only on the stretch's length and the group's size, not on where either lies.
#pragma once

#include "hipprim/thread/mapped.h"
#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

// Lives in shared memory. A barrier must lie between two uses.
template <class Reducer, unsigned Threads, unsigned Items>
class GroupFold {
    using Item = typename Reducer::Source::Item;
    using T = typename Reducer::Type;
    static constexpr unsigned run = items_in_word<Item, Items>, rows = Items / run;

public:
    // Called by the whole block. A group has `1 << shift` threads, whose first gets the fold.
    template <class Values>
    HIPPRIM_FN T operator()(Values values, u32 count, unsigned shift, const Reducer& reducer) {
        const unsigned threads = 1 << shift, waves = threads / wave_size;
        u32 first = 0, share = count;
        if (waves > 1) {
            share = round_up((count + threads - 1) >> shift, run) * wave_size;
            first = lesser((wave_index() & (waves - 1)) * share, count);
        }
        T fold = in_wave(values, first, lesser(first + share, count), lesser(threads, wave_size),
                         reducer);
        if (waves <= 1) return fold;

        if (lane_index() == 0) by_wave[wave_index()] = fold;
        block_barrier();
        HIPPRIM_NO_UNROLL
        for (unsigned wave = 1; first == 0 && wave * share < count; ++wave)
            fold = reducer(fold, by_wave[wave_index() + wave]);
        return fold;
    }

private:
    // The lanes take a run each, strip after strip.
    template <class Values>
    HIPPRIM_FN static T in_wave(Values values, u32 first, u32 end, unsigned lanes,
                                const Reducer& reducer) {
        const unsigned lane = lane_index() & (lanes - 1), strip = lanes * run;
        const auto across_lanes = [&](const T& own, u32 strip_start) {
            const unsigned used = (clamped_rest(end, strip_start, strip) + run - 1) / run;
            const T through_lane = wave_scan_groups(own, lanes, lane < used, reducer);
            return shuffle(through_lane, lane_index() - lane + greater(used, 1u) - 1);
        };
        const bool is_aligned = first == end || starts_word<run>(values + first);
        T total{};
        HIPPRIM_NO_UNROLL
        for (u32 done = first; ballot(done < end); done += rows * strip) {
            const auto run_at = [&](unsigned row) {
                const u32 start = done + row * strip + lane * run;
                return LooseRun{start, clamped_rest(end, start, run)};
            };
            const bool has_whole_runs = clamped_rest(end, done, rows * strip) % run == 0;
            const auto runs =
                load_loose_runs<run, rows>(values, !ballot(!is_aligned || !has_whole_runs), run_at);
            HIPPRIM_UNROLL
            for (unsigned row = 0; row < rows; ++row) {
                const u32 strip_start = done + row * strip;
                if (row > 0 && !ballot(strip_start < end)) continue;
                const LooseRun own = run_at(row);
                const auto items = reducer.of(runs[row], u32(own.first));
                T fold = items[0];
                HIPPRIM_UNROLL
                for (unsigned i = 1; i < run; ++i) {
                    if (i < own.count) fold = reducer(fold, items[i]);
                }
                if constexpr (!Reducer::takes_any_order) fold = across_lanes(fold, strip_start);
                if (strip_start == first)
                    total = fold;
                else if (Reducer::takes_any_order ? own.count > 0 : strip_start < end)
                    total = reducer(total, fold);
            }
        }
        if constexpr (Reducer::takes_any_order) total = across_lanes(total, first);
        return total;
    }

    T by_wave[Threads / wave_size];
};

HIPPRIM_END
