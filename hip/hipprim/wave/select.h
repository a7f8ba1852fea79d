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

// The lanes with the least probes, at most `most` of them, by quickselect. It stops at the first
// lane of `last_probes`, beyond which that run may hold lesser keys that no lane has seen.
template <class Key, class Less>
HIPPRIM_FN LaneMask least_probes(const Key& probe, bool is_real, unsigned most,
                                 LaneMask last_probes, const Less& less) {
    LaneMask undecided = ballot(is_real);
    // Replaced unless the comparator contradicts itself, and then it keeps the search moving.
    LaneMask least = lane_bit(lowest_bit(undecided));
    while (undecided) {
        const unsigned pivot = lowest_bit(undecided);
        const Key pivot_key = broadcast(probe, pivot);
        const LaneMask before =
            ballot(is_real && stably_before(probe, pivot_key, lane_index() < pivot, less)) &
            ~lane_bit(pivot);
        const unsigned count = count_bits(before) + 1;
        if (count > most || (before & last_probes)) {
            undecided &= before;
        } else {
            least = before | lane_bit(pivot);
            undecided = count == most ? 0 : undecided & ~least;
        }
    }
    return least;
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
