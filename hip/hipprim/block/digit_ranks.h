// Finds where each item of a tile goes in a stable sort by one digit. A wave holds a stretch of the
// tile, in rows of one item a lane.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

// Lives in shared memory. Each step is taken by the whole block.
template <unsigned Threads, unsigned Digits>
class DigitRanks {
    static constexpr unsigned waves = Threads / wave_size;
    static_assert(Digits <= Threads && Digits % wave_size == 0);

    // One wave's items with one digit: which lanes have it in this row, and how many came before.
    struct alignas(2 * sizeof(LaneMask)) Counter {
        u32 lanes[wave_size / 32];
        LaneMask count;
    };

public:
    // A digit's items in the sorted tile.
    struct Stretch {
        unsigned first, count;
    };

    HIPPRIM_FN void clear() {
        HIPPRIM_UNROLL
        for (unsigned first = 0; first < Digits; first += wave_size)
            store_aligned(&counters[wave_index()][first + lane_index()], Counter{});
        wave_barrier();
    }

    // Once for each row, in order. No manual says in what order an atomic serves its lanes, so it
    // only collects them.
    HIPPRIM_FN unsigned rank_in_wave(unsigned digit) {
        Counter& counter = counters[wave_index()][digit];
        fetch_xor(&counter.lanes[lane_index() / 32], 1u << lane_index() % 32);
        wave_barrier();
        const Counter seen = load_aligned<Counter>(&counter);
        const LaneMask peers = bit_cast<LaneMask>(seen.lanes);
        const unsigned rank = unsigned(seen.count) + count_below(peers);
        wave_barrier();
        if (peers >> lane_index() == 1) store_aligned(&counter, Counter{{}, rank + 1});
        wave_barrier();
        return rank;
    }

    // Returns the stretch of the digit that has this thread's index.
    HIPPRIM_FN Stretch add_up_waves() {
        const unsigned digit = thread_index();
        unsigned in_wave[waves] = {}, count = 0;
        block_barrier();
        HIPPRIM_UNROLL
        for (unsigned wave = 0; wave < waves; ++wave) {
            if (digit < Digits) in_wave[wave] = unsigned(counters[wave][digit].count);
            count += in_wave[wave];
        }
        const unsigned first = fold(count, Sum()).through_thread - count;
        unsigned next = first;
        HIPPRIM_UNROLL
        for (unsigned wave = 0; wave < waves; next += in_wave[wave++]) {
            if (digit < Digits) counters[wave][digit].lanes[0] = next;
        }
        block_barrier();
        return {first, count};
    }

    // Call this after `add_up_waves`. Added to a rank in this wave, it gives the place in the tile.
    HIPPRIM_FN unsigned first_of_wave(unsigned digit) const {
        return counters[wave_index()][digit].lanes[0];
    }

private:
    Counter counters[waves][Digits];
    BlockFold<unsigned, Threads> fold;
};

HIPPRIM_END
