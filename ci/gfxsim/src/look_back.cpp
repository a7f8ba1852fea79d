#include "look_back.h"

#include <cmath>

void LookBack::note_publish(u64 cycles) { count++, sum += cycles, squares += f64(cycles) * cycles; }

f64 LookBack::until_answered(const Step::Poll& poll, bool is_first_round) const {
    const f64 interval = is_first_round ? 1 / card.launch.workgroups_per_cycle : crowd.interval;
    // Workgroups differ by what they meet on their own units, and by their time in memory's queues, whose spread is its mean.
    // After the first round they also start out of order.
    const f64 on_unit = count ? std::max(0.0, squares / count - sum * sum / count / count) : 0;
    const f64 skew = is_first_round ? 0 : card.launch.skew;
    const f64 spread = std::sqrt(on_unit + f64(crowd.queueing) * crowd.queueing + skew * skew);
    // It waits for the slowest of those which started recently enough to be later than itself.
    const f64 rivals = std::min<f64>(spread / interval, poll.was_replaced ? crowd.in_flight : poll.farthest);
    const f64 lateness = spread * std::sqrt(2 * std::log1p(rivals));
    // A store takes half a round trip to arrive. The poll which just misses it, and the way back of the next, take a whole one.
    const f64 handover = 1.5 * latency();
    return lateness + handover * (1 + poll.was_relayed) - poll.nearest * interval;
}

f64 LookBack::further_polls(f64 turn, bool is_first_round) const {
    // Workgroups which start together finish in widening steps, as each poll also finds what the polls before it have finished.
    const f64 windows = f64(crowd.in_flight) / crowd.window, lag = (latency() + turn) / 2;
    // The last of them ends a launch. If others follow, the mean counts, which is two thirds of that.
    const f64 from_empty = std::min(windows - 1, std::sqrt(2 * windows * lag / turn)) * (crowd.has_more_rounds ? 2.0 / 3 : 1);
    // Otherwise the nearest finished one is as many workgroups back as start while its result is on the way.
    const f64 steadily = lag / crowd.interval / crowd.window;
    return std::max(0.0, is_first_round ? from_empty : std::min(steadily, windows - 1));
}
