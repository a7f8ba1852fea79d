// Loads and checks the numbers of the rows that are wanted.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/compound/take/abi.h"

HIPPRIM_BEGIN

constexpr u64 no_row = ~u64(0);

// Those at `place(0)`, `place(1)` and so on, of `len`, which is not 0. A place past the end, or a
// number that is out of range, gives `no_row`.
template <unsigned Count, class Place>
HIPPRIM_FN void load_rows(const hipprim_taken_rows& taken, u64 len, u64 (&rows)[Count],
                          Place place) {
    load_indices(taken.rows, rows, [&](unsigned i) { return lesser(place(i), len - 1); });
    u64 bad = no_row;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Count; ++i) {
        if (rows[i] >= taken.limit) bad = lesser(place(i), len - 1);
        if (rows[i] >= taken.limit || place(i) >= len) rows[i] = no_row;
    }
    if (bad != no_row && taken.faults.claim)
        report(taken.faults, fault_at(HIPPRIM_BAD_INDEX, taken.rows, bad, taken.limit));
}

HIPPRIM_END
