// A search in which all the lanes of a wave look at once.
#pragma once

#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

// For how many of `count` places `is_before` holds, given that those come first. The first look is
// closest around a `fraction` of them. Whatever the answers are, the result is at most `count`.
template <class IsBefore>
HIPPRIM_FN u64 wave_search(u64 count, f32 fraction, IsBefore is_before) {
    const int side = int(lane_index()) - int(wave_size / 2);
    const i64 near = i64(fraction * f32(count)) + side + side * side * side * side * side / 64;
    u64 low = 0, high = count, place = greater<i64>(near, 0);
    HIPPRIM_NO_UNROLL
    while (ballot(low < high)) {
        place = lesser(place, high - 1);
        const LaneMask later = ballot(!is_before(place));
        const unsigned first_later = later ? lowest_bit(later) : wave_size;
        if (first_later > 0) low = broadcast(place, first_later - 1) + 1;
        if (later) high = broadcast(place, first_later);
        place = low + (high - low + wave_size - 1) / wave_size * lane_index();
    }
    return low;
}

HIPPRIM_END
