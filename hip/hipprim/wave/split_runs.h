// Finds how many items each of several sorted runs gives to the first `n` of their stable merge.
//
// A wave shares its lanes out among the runs, and each round probes every run at a few multiples of
// a step. The k-th least probe has at most k * step + (runs - 1) * (step - 1) items up to it, so as
// long as that fits in `n`, all those probes lie before the split. The step shrinks with what is
// left, and at one it is exact.
#pragma once

#include "hipprim/thread/orders.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

// Neighbouring lanes probe different runs, so for runs that are alike a lane's index is about its
// rank.
class RunLanes {
public:
    HIPPRIM_FN explicit RunLanes(unsigned runs)
        : runs(runs), run(lane_index() & (runs - 1)), probe(lane_index() >> highest_bit(runs)) {}

    HIPPRIM_FN LaneMask of_this_run() const { return ballot(run == 0) << run; }
    HIPPRIM_FN LaneMask of_last_probes() const { return ~lanes_below(wave_size - runs); }

    // The lanes whose probes come before that of `lane` in the input.
    HIPPRIM_FN LaneMask before_in_input(unsigned lane) const {
        const unsigned place = run * wave_size + probe;
        return ballot(place < broadcast_word(place, lane));
    }

    HIPPRIM_FN unsigned sum_over_runs(unsigned value) const {
        for (unsigned other = 1; other < runs; other *= 2)
            value += shuffle(value, lane_index() ^ other);
        return value;
    }

    const unsigned runs, run, probe;
};

// The lanes with the least probes, by quickselect: at most `room` of them, and if it can no more
// than `slack` fewer. It stops at the first last probe, beyond which that run may hold lesser keys
// that no lane has seen.
template <class Key, class Less>
HIPPRIM_FN LaneMask least_probes(const RunLanes& lanes, const Key& probe, bool is_real,
                                 unsigned room, unsigned slack, const Less& less) {
    // A user's comparator sees only real keys.
    const bool is_shown = is_built_in<Less> || is_real;
    LaneMask undecided = ballot(is_real), least = 0;
    do {
        const unsigned pivot = highest_bit(ballot(count_below(undecided) < room) & undecided);
        const Key pivot_key = broadcast(probe, pivot);
        const LaneMask lesser_keys = ballot(is_shown && less(probe, pivot_key));
        const LaneMask greater_keys = ballot(is_shown && less(pivot_key, probe));
        undecided ^= lane_bit(pivot);
        const LaneMask before =
            (lesser_keys | (lanes.before_in_input(pivot) & ~greater_keys)) & undecided;
        if ((before & lanes.of_last_probes()) || count_bits(before) >= room) {
            undecided = before;
        } else {
            least |= before | lane_bit(pivot);
            room -= count_bits(before) + 1;
            undecided = room <= slack || pivot >= wave_size - lanes.runs ? 0 : undecided ^ before;
        }
    } while (undecided);
    return least;
}

// Moves `used`, the items already taken from this lane's run, on until all runs have given `left`
// more. `last_key(end)` returns the key before position `end` of the run.
template <class Key, class LastKey, class Less>
HIPPRIM_FN u64 split_runs(const RunLanes& lanes, u64 run_len, u64 used, u64 left, LastKey last_key,
                          const Less& less) {
    const LaneMask of_this_run = lanes.of_this_run();
    // What is left is cut into 2^steps_shift steps or up to twice that. Runs that lie apart give
    // few probes a round, and then longer steps get further.
    constexpr unsigned for_like_runs = wave_size == 64 ? 5 : 4, for_runs_apart = for_like_runs - 1;
    unsigned steps_shift = for_like_runs;
    while (left > 0) {
        const unsigned step_shift = highest_bit(left >> steps_shift | 1);
        const u64 end = used + (u64(lanes.probe + 1) << step_shift);
        const bool is_real = end <= run_len;
        Key probe{};
        if (is_real) probe = last_key(end);
        const unsigned most = unsigned((left + lanes.runs - 1) >> step_shift) - (lanes.runs - 1);
        const unsigned slack = step_shift ? most / 4 : 0;
        const LaneMask taken = least_probes(lanes, probe, is_real, most, slack, less);
        steps_shift = 2 * count_bits(taken) < most ? for_runs_apart : for_like_runs;
        used += u64(count_bits(taken & of_this_run)) << step_shift;
        left -= u64(count_bits(taken)) << step_shift;
    }
    return used;
}

HIPPRIM_END
