// Finds how many items each of several sorted runs gives to the first `n` of their stable merge.
//
// A wave shares its lanes out among the runs, and each round probes every run at a few multiples of
// a step. The k-th least probe has at most k * step + (runs - 1) * (step - 1) items up to it, so as
// long as that fits in `n`, all those probes lie before the split. The step shrinks with what is
// left, to about a third each round, and at one it is exact.
#pragma once

#include "hipprim/thread/orders.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

class RunLanes {
public:
    HIPPRIM_FN explicit RunLanes(unsigned runs)
        : runs(runs), shift(highest_bit(wave_size) - highest_bit(runs)) {}

    HIPPRIM_FN unsigned per_run() const { return 1 << shift; }
    HIPPRIM_FN unsigned run() const { return lane_index() >> shift; }
    HIPPRIM_FN unsigned probe() const { return lane_index() & (per_run() - 1); }
    HIPPRIM_FN LaneMask of_this_run() const { return lanes_below(per_run()) << (run() << shift); }

    HIPPRIM_FN unsigned sum_over_runs(unsigned value) const {
        for (unsigned other = per_run(); other < wave_size; other *= 2)
            value += shuffle(value, lane_index() ^ other);
        return value;
    }

    const unsigned runs;

private:
    const unsigned shift;
};

// The lanes with the least probes, at most `most` of them. They end with the first of
// `last_probes`, beyond which that run may hold lesser keys that no lane has seen.
template <class Key, class Less>
HIPPRIM_FN LaneMask least_probes(const Key& probe, bool is_real, unsigned most,
                                 LaneMask last_probes, const Less& less) {
    const LaneMask real = ballot(is_real);
    const auto precedes = [&](unsigned lane) {
        const Key other = shuffle(probe, lane);
        const bool both_real = is_real & bool(real >> lane & 1), is_earlier = lane < lane_index();
        if constexpr (is_built_in<Less>)
            return bool(both_real & stably_before(other, probe, is_earlier, less));
        else
            return both_real && stably_before(other, probe, is_earlier, less);
    };

    // However many runs there are, each eighth of the wave holds sorted probes to search.
    constexpr unsigned group = wave_size / HIPPRIM_MAX_RUNS;
    unsigned rank = 0;
    bool is_certain = is_real;
    // Half a wave64 at a time, or the votes in flight overflow the scalar registers.
    HIPPRIM_NO_UNROLL
    for (unsigned half = 0; half < wave_size; half += 32) {
        HIPPRIM_UNROLL
        for (unsigned offset = 0; offset < 32; offset += group) {
            const unsigned first = half + offset;
            unsigned lane = first;
            HIPPRIM_UNROLL
            for (unsigned step = group / 2; step; step /= 2)
                lane += precedes(lane + step - 1) ? step : 0;
            const bool is_after = precedes(lane);
            rank += lane - first + is_after;
            is_certain &= !(is_after & bool(last_probes >> lane & 1));
        }
    }

    const LaneMask least = ballot(is_certain & (rank < most));
    // Even a comparator that contradicts itself must move the search on, and not too far.
    return count_bits(least) - 1 < most ? least : lane_bit(lowest_bit(real));
}

// Moves `used`, the items already taken from this lane's run, on until all runs have given `left`
// more. `last_key(end, step)` returns the key before position `end` of the run.
template <class Key, class LastKey, class Less>
HIPPRIM_FN u64 wave_select(const RunLanes& lanes, u64 run_len, u64 used, u64 left, LastKey last_key,
                           const Less& less) {
    const LaneMask last_probes = ballot(lanes.probe() == lanes.per_run() - 1);
    while (left > 0) {
        const unsigned step_shift = highest_bit(left / (wave_size / 2) | 1);
        const u64 step = u64(1) << step_shift;
        const u64 end = used + (u64(lanes.probe() + 1) << step_shift);
        const bool is_real = end <= run_len;
        Key probe{};
        if (is_real) probe = last_key(end, step);
        const unsigned most = unsigned((left + lanes.runs - 1) >> step_shift) - (lanes.runs - 1);
        const LaneMask taken = least_probes(probe, is_real, most, last_probes, less);
        used += u64(count_bits(taken & lanes.of_this_run())) << step_shift;
        left -= u64(count_bits(taken)) << step_shift;
    }
    return used;
}

HIPPRIM_END
