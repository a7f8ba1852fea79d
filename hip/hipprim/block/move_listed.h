// Copies chosen items of a tile next to each other. Their type is a run-time switch.
#pragma once

#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

// `Threads` neighbouring threads move `count` items to `place` in the output, as far as it has
// room. They lie at `position_of(0)`, `position_of(1)` and so on, counted from `first`. It takes a
// copy of the arrays, or clang 19 would forget that they are global.
template <unsigned Threads, unsigned Batch, class PositionOf>
HIPPRIM_FN void move_listed(const hipprim_moved_items arrays, u64 first, unsigned count, u64 place,
                            PositionOf position_of) {
    const unsigned width = arrays.words_per_item;
    const unsigned words = unsigned(clamped_rest<u64>(arrays.room, place, count)) * width;
    with_word(arrays.word_bytes, [&](auto zero) {
        using Word = decltype(zero);
        constexpr unsigned batch = sizeof(Word) > 8 ? Batch / 2 : Batch;
        const Word* const from = static_cast<const Word*>(arrays.items) + first * width;
        Word* const to = static_cast<Word*>(arrays.output) + place * width;
        unsigned done = thread_index() % Threads;
        HIPPRIM_NO_UNROLL
        for (; width == 1 && done < words; done += batch * Threads) {
            Word moved[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i)
                moved[i] =
                    load_aligned<Word>(from + position_of(lesser(done + i * Threads, words - 1)));
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                if (done + i * Threads < words) store_aligned(to + done + i * Threads, moved[i]);
            }
        }
        HIPPRIM_NO_UNROLL
        for (; done < words; done += Threads)
            to[done] = from[position_of(done / width) * width + done % width];
    });
}

HIPPRIM_END
