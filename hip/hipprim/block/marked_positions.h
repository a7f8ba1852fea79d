// Turns a tile's marks, one bit an item in the threads' registers, into a list of their positions.
#pragma once

#include "hipprim/block/register_tile.h"
#include "hipprim/thread/operators.h"
#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

// Lives in shared memory. Each step is taken by the whole block, with a barrier after it.
template <class Shape>
class MarkedPositions {
    static constexpr unsigned items = Shape::items, waves = Shape::threads / wave_size;
    static_assert(Shape::run == 8 && (items == 16 || items == 32) && Shape::tile <= 1 << 16);
    using Bits = Word<items / 8>;

public:
    HIPPRIM_FN void record(u32 marks, unsigned count) {
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const unsigned start = Shape::run_start(row), real = clamped_rest(count, start, 8u);
            reinterpret_cast<u8*>(bits)[start / 8] = u8(marks >> 8 * row & ((1u << real) - 1));
        }
        // From here on a thread has `items` neighbouring positions, of those that its own wave had.
        wave_barrier();
        const unsigned own = count_bits(bits[thread_index()]);
        const unsigned through_own = wave_scan(own, lane_index(), Sum());
        marks_before[thread_index()] = u16(through_own - own);
        if (lane_index() == wave_size - 1) in_wave[wave_index()] = through_own;
    }

    // The marked positions in order, and then the first `count` positions' others, if wanted.
    HIPPRIM_FN void list(unsigned count, bool with_others) {
        const unsigned first = thread_index() * items, before = before_thread();
        append(bits[thread_index()], first, before);
        if (with_others && first < count) {
            const u32 real = ~0u >> (32 - lesser(count - first, items));
            append(~u32(bits[thread_index()]) & real, first, total() + first - before);
        }
    }

    HIPPRIM_FN unsigned total() const { return before_wave(waves); }
    HIPPRIM_FN unsigned operator[](unsigned rank) const { return positions[padded(rank)]; }

    // The last marked position, known after `record`. There must be a mark, and one whole wave must
    // call this.
    HIPPRIM_FN unsigned last() const {
        unsigned wave = waves - 1;
        while (in_wave[wave] == 0) --wave;
        const unsigned thread =
            wave * wave_size + highest_bit(ballot(bits[wave * wave_size + lane_index()] != 0));
        return thread * items + highest_bit(u32(bits[thread]));
    }

    // Takes the place of `list` where only `marks_through` is wanted.
    HIPPRIM_FN void count_marks() { marks_before[thread_index()] = u16(before_thread()); }

    // The number of marks up to and including `position`. Call this after `count_marks`.
    HIPPRIM_FN unsigned marks_through(unsigned position) const {
        const unsigned thread = position / items;
        return marks_before[thread] + count_bits(u32(bits[thread]) << (31 - position % items));
    }

private:
    // Keeps the threads of a densely marked tile in different banks.
    HIPPRIM_FN static unsigned padded(unsigned rank) { return rank + rank / 32 * 2; }

    HIPPRIM_FN unsigned before_wave(unsigned wave) const {
        unsigned before = 0;
        HIPPRIM_UNROLL
        for (unsigned other = 0; other < waves; ++other)
            before += other < wave ? in_wave[other] : 0;
        return before;
    }

    HIPPRIM_FN unsigned before_thread() const {
        return before_wave(wave_index()) + marks_before[thread_index()];
    }

    HIPPRIM_FN void append(u32 chosen, unsigned first, unsigned rank) {
        for (; chosen; chosen &= chosen - 1)
            positions[padded(rank++)] = u16(first + lowest_bit(chosen));
    }

    unsigned in_wave[waves];
    Bits bits[Shape::threads];
    // Before each thread's positions: in its wave, until `count_marks` makes that the tile.
    u16 marks_before[Shape::threads];
    u16 positions[Shape::tile + Shape::tile / 16];
};

HIPPRIM_END
