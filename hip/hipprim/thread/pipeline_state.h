// A position in a ring of buffers.
#pragma once

#include "hipprim/platform/platform.h"

HIPPRIM_BEGIN

template <unsigned Stages>
struct PipelineState {
    unsigned index = 0;
    unsigned phase = 0;  // flips with each lap, which tells a buffer's uses apart
    u64 count = 0;

    HIPPRIM_FN void step() {
        if constexpr (Stages > 0) {
            ++count;
            if (++index == Stages) index = 0, phase ^= 1;
        }
    }

    HIPPRIM_FN void advance(u64 steps) {
        if constexpr (Stages > 0) {
            const unsigned unwrapped = index + unsigned(steps % Stages);
            count += steps;
            phase ^= unsigned(steps / Stages + unwrapped / Stages) & 1;
            index = unwrapped % Stages;
        }
    }
};

HIPPRIM_END
