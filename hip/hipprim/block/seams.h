// Checks that each thread of a merge stopped where the next one began. Then every item was taken
// exactly once, which only a comparator that contradicts itself can prevent.
#pragma once

#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

// What one thread took from the second of two runs. That settles what it took from the first.
struct Taken {
    // For a thread that starts a merge, and so follows on from no other.
    static constexpr u32 anywhere = ~0u;

    u32 begin;
    u32 end;
};

// Lives in shared memory. All threads call `record`, then a barrier, then `all_meet`.
template <unsigned Threads>
class Seams {
    static constexpr unsigned waves = Threads / wave_size;
    static constexpr u32 nowhere = Taken::anywhere - 1;

public:
    HIPPRIM_FN void record(Taken taken) {
        const u32 end_before = rotate_up(taken.end);
        const bool is_torn = ballot(lane_index() > 0 && !meet(end_before, taken.begin));
        if (lane_index() == 0)
            by_wave[wave_index()] = {is_torn ? nowhere : taken.begin, end_before};
    }

    HIPPRIM_FN bool all_meet() const {
        const unsigned wave = lane_index() % waves;
        return !ballot(!meet(by_wave[wave ? wave - 1 : 0].end, by_wave[wave].begin));
    }

private:
    HIPPRIM_FN static bool meet(u32 end, u32 begin) {
        return (begin == Taken::anywhere) | (begin == end);
    }

    Taken by_wave[waves];
};

HIPPRIM_END
