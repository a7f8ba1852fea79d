// Gathers bits. A lane looks up one, and a wave's vote makes bytes of them.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/compound/take/rows.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

template <class Shape>
struct TakeBits : Shape {
    using Params = hipprim_take_bits_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        const u64 len = length_of(params.taken.length), first = grid.block * Shape::tile;
        if (first >= len) return;
        const auto place = [&](unsigned turn) { return first + Shape::offset_in_tile(turn); };
        u64 rows[Shape::turns];
        load_rows(params.taken, len, rows, place);
        u8 bytes[Shape::turns] = {};
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < Shape::turns; ++turn) {
            if (rows[turn] != no_row)
                bytes[turn] = params.bitmap[(params.first_bit + rows[turn]) / 8];
        }
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < Shape::turns; ++turn) {
            const LaneMask bits = ballot(bytes[turn] >> (params.first_bit + rows[turn]) % 8 & 1);
            if (lane_index() % 8 == 0 && place(turn) < len)
                params.output[place(turn) / 8] = u8(bits >> lane_index());
        }
    }
};

HIPPRIM_END
