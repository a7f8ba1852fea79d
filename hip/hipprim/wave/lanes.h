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
    u32 words[registers_of<T>] = {};
    __builtin_memcpy(words, &value, sizeof value);
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < registers_of<T>; ++i) words[i] = move(words[i]);
    T moved;
    __builtin_memcpy(static_cast<void*>(&moved), words, sizeof moved);
    return moved;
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

HIPPRIM_END
