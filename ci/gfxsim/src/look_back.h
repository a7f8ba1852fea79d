// The waits of a look-back, in which each workgroup needs what those before it publish.
//
// A replay has only one unit, and the workgroups just before one of its own run on other units. They are taken to be like it: they
// started `interval` apart, and take as long as it does to publish, give or take a spread.
#pragma once
#include "recorder.h"

// What one unit must know of the whole card. Times are in cycles.
struct Crowd {
    u32 latency;    // of a load which misses L2
    u32 queueing;   // the part of that which the card's traffic adds
    f64 interval;   // between the starts of two workgroups; 0 leaves the waits out
    u32 window;     // the workgroups which one poll asks
    u64 in_flight;  // the workgroups which start together, when the card is empty
    bool has_more_rounds;
};

class LookBack {
public:
    explicit LookBack(const Crowd& crowd) : crowd(crowd) {}
    // Of a load of device scope.
    u32 latency() const { return card.shared.latency + crowd.queueing; }
    // Each workgroup tells it how long it took to publish.
    void note_publish(u64 cycles);
    // How long after a workgroup's own publishing the poll can succeed. `is_first_round` means that all started together.
    f64 until_answered(const Step::Poll& poll, bool is_first_round) const;
    // The further polls which it takes to reach a workgroup that has finished its own look-back, if each takes `turn`.
    f64 further_polls(f64 turn, bool is_first_round) const;

private:
    const Card& card = simulated_card();
    const Crowd crowd;
    f64 count = 0, sum = 0, squares = 0;
};
