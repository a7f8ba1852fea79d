// Moves values of any type between the lanes of a wave. Every lane must make each call.
#pragma once

#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

HIPPRIM_FN unsigned lane_index() { return thread_index() % wave_size; }
HIPPRIM_FN LaneMask lane_bit(unsigned lane) { return LaneMask(1) << lane; }
HIPPRIM_FN LaneMask lanes_below(unsigned lane) { return lane_bit(lane) - 1; }
HIPPRIM_FN LaneMask lanes_through(unsigned lane) { return (LaneMask(2) << lane) - 1; }

// Splits `value` into words, replaces each with `move(word)`, and joins them again.
template <class T, class Move>
HIPPRIM_FN T move_words(const T& value, Move move) {
    using Part = Word<power_of_two_factor<sizeof(T), 4>>;
    constexpr unsigned count = sizeof(T) / sizeof(Part), per_word = 4 / sizeof(Part),
                       bits = 8 * sizeof(Part);
    auto parts = bit_cast<Array<Part, count>>(value);
    HIPPRIM_UNROLL
    for (unsigned first = 0; first < count; first += per_word) {
        u32 word = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < lesser(per_word, count - first); ++i)
            word |= u32(parts[first + i]) << i * bits;
        word = move(word);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < lesser(per_word, count - first); ++i)
            parts[first + i] = Part(word >> i * bits);
    }
    return bit_cast<T>(parts);
}

template <class T>
HIPPRIM_FN T shuffle(const T& value, unsigned lane) {
    return move_words(value, [lane](u32 word) { return shuffle_word(word, lane); });
}

// `lane` must be the same in all lanes.
template <class T>
HIPPRIM_FN T broadcast(const T& value, unsigned lane) {
    return move_words(value, [lane](u32 word) { return broadcast_word(word, lane); });
}

// The value of the lane before; lane 0 gets the last lane's.
template <class T>
HIPPRIM_FN T rotate_up(const T& value) {
    return shuffle(value, (lane_index() + wave_size - 1) % wave_size);
}

// The item of the lane before, in rows that follow on from each other: lane 0 gets the last lane's
// `in_row_before`.
template <class T>
HIPPRIM_FN T from_lane_before(const T& in_row, const T& in_row_before) {
    return rotate_up(choose(lane_index() == wave_size - 1, in_row_before, in_row));
}

HIPPRIM_END
