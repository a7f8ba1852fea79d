// Finds where each item of a tile goes in a stable sort by one digit. A wave holds a stretch of the
// tile, in rows of one item a lane.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

// The lanes that have this lane's digit. Votes take the same time whatever the digits are.
template <unsigned Bits>
HIPPRIM_FN LaneMask lanes_with_same(unsigned digit) {
    Array<LaneMask, Bits> by_bit;
    HIPPRIM_UNROLL
    for (unsigned bit = 0; bit < Bits; ++bit) by_bit[bit] = lanes_that_agree(digit, bit);
    LaneMask same = by_bit[0];
    HIPPRIM_UNROLL
    for (unsigned bit = 1; bit < Bits; ++bit) same &= by_bit[bit];
    return same;
}

// Lives in shared memory. Each step is taken by the whole block.
template <unsigned Threads, unsigned Bits>
class DigitRanks {
    // Two neighbouring counters are cleared and added up as one word.
    static constexpr unsigned waves = Threads / wave_size, pairs = (1 << Bits) / 2;
    static_assert(pairs <= Threads && pairs % wave_size == 0);

public:
    HIPPRIM_FN void clear() {
        using Pairs = Array<u32, pairs / wave_size>;
        store_aligned(&counts[wave_index()][sizeof(Pairs) / 2 * lane_index()], Pairs{});
        wave_barrier();
    }

    // Once for each row, in order.
    HIPPRIM_FN unsigned rank_in_wave(unsigned digit) {
        u16& count = counts[wave_index()][digit];
        const LaneMask peers = lanes_with_same<Bits>(digit);
        const unsigned rank = count + count_below(peers);
        wave_barrier();
        if (peers >> lane_index() == 1) count = u16(rank + 1);
        wave_barrier();
        return rank;
    }

    HIPPRIM_FN void add_up_waves() {
        const unsigned pair = thread_index();
        u32 in_wave[waves] = {}, both = 0;
        block_barrier();
        HIPPRIM_UNROLL
        for (unsigned wave = 0; wave < waves; ++wave) {
            if (pair < pairs) in_wave[wave] = load_aligned<u32>(&counts[wave][2 * pair]);
            both += in_wave[wave];
        }
        const u32 sum = u16(both) + (both >> 16), first = fold(sum, Sum()).through_thread - sum;
        u32 next = (first + both) << 16 | first;
        HIPPRIM_UNROLL
        for (unsigned wave = 0; wave < waves; next += in_wave[wave++]) {
            if (pair < pairs) store_aligned(&counts[wave][2 * pair], next);
        }
        block_barrier();
    }

    // After `add_up_waves`: where the digit's items start in the sorted tile.
    HIPPRIM_FN unsigned first_of(unsigned digit) const { return counts[0][digit]; }

    // After `add_up_waves`: added to a rank in this wave, it gives the place in the tile.
    HIPPRIM_FN unsigned first_of_wave(unsigned digit) const { return counts[wave_index()][digit]; }

private:
    alignas(16) u16 counts[waves][1 << Bits];
    BlockFold<u32, Threads> fold;
};

HIPPRIM_END
