// Folds one number from each thread.
#pragma once

#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

// Lives in shared memory. A barrier must lie between two uses.
template <class T, unsigned Threads>
class BlockFold {
    static constexpr unsigned waves = Threads / wave_size;

public:
    struct Folds {
        T through_thread, of_all;
    };

    // Called by the whole block.
    template <class Op>
    HIPPRIM_FN Folds operator()(T own, const Op& op) {
        Folds folds{wave_scan(own, lane_index(), op), T()};
        if (lane_index() == wave_size - 1) by_wave[wave_index()] = folds.through_thread;
        block_barrier();
        HIPPRIM_UNROLL
        for (unsigned wave = 0; wave < waves; ++wave) {
            if (wave > 0 && wave == wave_index())
                folds.through_thread = op(folds.of_all, folds.through_thread);
            folds.of_all = wave ? op(folds.of_all, by_wave[wave]) : by_wave[0];
        }
        return folds;
    }

private:
    T by_wave[waves];
};

// Whether any thread votes yes. It is used in the same way.
template <unsigned Threads>
class BlockAny {
    static constexpr unsigned waves = Threads / wave_size;

public:
    HIPPRIM_FN bool operator()(bool vote) {
        const bool in_wave = ballot(vote);
        if (lane_index() == 0) by_wave[wave_index()] = in_wave;
        block_barrier();
        return ballot(by_wave[lane_index() % waves]);
    }

private:
    u32 by_wave[waves];
};

HIPPRIM_END
