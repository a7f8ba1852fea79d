// Scans across the lanes of a wave.
#pragma once

#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

// Steps 0 to 3 scan within rows of 16 lanes, and later ones take the total of the row, or pair of
// rows, before. That is the pattern which AMD's DPP moves for free.
template <unsigned Step>
HIPPRIM_FN unsigned distance_to_scan_source() {
    constexpr unsigned span = 1 << Step, no_source = wave_size;
    const unsigned lane = lane_index();
    if constexpr (Step < 4)
        return lane % 16 >= span ? span : no_source;
    else
        return lane & span ? lane % span + 1 : no_source;
}

// Folds into each lane the `reach` lanes before it. Only the first `Lanes` lanes get a result.
template <unsigned Lanes = wave_size, unsigned Step = 0, class T, class Op>
HIPPRIM_FN T wave_scan(T value, unsigned reach, const Op& op) {
    if constexpr ((1u << Step) >= Lanes) {
        return value;
    } else {
        const T earlier = move_words(value, [](u32 word) { return scan_source_word<Step>(word); });
        if (distance_to_scan_source<Step>() <= reach) value = op(earlier, value);
        return wave_scan<Lanes, Step + 1>(value, reach, op);
    }
}

// An inclusive scan within each group of `lanes` lanes, which is a power of two. It folds a lane
// only if it `takes_part`, as must all before it in its group. Every group combines in the same
// pattern.
template <unsigned Step = 0, class T, class Op>
HIPPRIM_FN T wave_scan_groups(T value, unsigned lanes, bool takes_part, const Op& op) {
    if constexpr ((1u << Step) < wave_size) {
        if ((1u << Step) >= lanes) return value;
        const T earlier = move_words(value, [](u32 word) { return scan_source_word<Step>(word); });
        // A mask for each step, kept across the caller's loops, would spill.
        const unsigned reach = recomputed(takes_part ? lane_index() & (lanes - 1) : 0);
        if (distance_to_scan_source<Step>() <= reach) value = op(earlier, value);
        return wave_scan_groups<Step + 1>(value, lanes, takes_part, op);
    } else {
        return value;
    }
}

// An inclusive scan that starts afresh at each lane in `heads`.
template <unsigned Lanes = wave_size, class T, class Op>
HIPPRIM_FN T wave_scan_segments(const T& value, LaneMask heads, const Op& op) {
    // With this lane's bit moved to the top, the leading zeros are the distance to its head.
    constexpr unsigned top = wave_size - 1;
    const LaneMask heads_so_far = (heads | 1) << (top - lane_index());
    return wave_scan<Lanes>(value, top - highest_bit(heads_so_far), op);
}

// What a stretch of items hands on: the fold from its last segment head, or from its start.
template <class T>
struct Fold {
    T value;
    bool has_head;
};

template <class T, class Op>
HIPPRIM_FN void append(Fold<T>& fold, const Fold<T>& next, const Op& op) {
    if (next.has_head)
        fold.value = next.value;
    else
        fold.value = op(fold.value, next.value);
    fold.has_head |= next.has_head;
}

HIPPRIM_END
