// Finds what all rows have in common, so that no key need hold it: the range of each number, or the
// strings' shared prefix. Blocks stride over the rows.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/grid/map.h"
#include "hipprim/kernels/shared/row_keys/fields.h"
#include "hipprim/kernels/shared/row_keys/strings.h"
#include "hipprim/kernels/sort/rows/abi.h"
#include "hipprim/thread/operators.h"

HIPPRIM_BEGIN

// A field as the keys hold it: its rank less `least`, which takes `bits` bits.
struct FieldRange {
    u64 least = 0;
    unsigned bits;

    HIPPRIM_FN FieldRange(const hipprim_round_params& params, unsigned field)
        : bits(params.columns.fields[field].bits) {
        if (!params.ranges) return;
        least = ~params.ranges[2 * field];
        const u64 most = params.ranges[2 * field + 1];
        bits = most > least ? highest_bit(most - least) + 1 : 0;
    }
};

// Where a round's key starts in each string.
HIPPRIM_FN u64 first_byte_of_key(const hipprim_round_params& params) {
    return lesser<u64>(~params.ranges[0], params.columns.strings.bytes_len) + params.skipped;
}

struct MeasureColumns : Untiled {
    using Params = hipprim_round_params;
    static constexpr unsigned waves = max_threads / wave_size, batch = 8;
    using Ends = Array<u64, 2>;

    struct Shared {
        Ends by_wave[HIPPRIM_MOST_FIELDS][waves];
        BlockFold<u64, max_threads> unshared;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const u64 len = length_of(params.columns.length);
        if (params.columns.field_count) return measure_numbers(params, len, shared, grid);
        const u64 unshared = shared.unshared(~shared_prefix(params, len, grid), Greater()).of_all;
        if (thread_index() == 0) fetch_max(params.ranges, unshared);
    }

    // A struct's fields lie together, so a batch of rows is read for all fields in turn.
    HIPPRIM_FN static void measure_numbers(const Params& params, u64 len, Shared& shared,
                                           GridPosition grid) {
        const unsigned fields = params.columns.field_count;
        const auto wider = [](Ends a, Ends b) {
            return Ends{{greater(a[0], b[0]), greater(a[1], b[1])}};
        };
        if (lane_index() < fields) shared.by_wave[lane_index()][wave_index()] = {};
        wave_barrier();
        constexpr unsigned tile = max_threads * batch;
        for (u64 first = grid.block * tile; first < len; first += grid.blocks * tile) {
            u64 rows[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i)
                rows[i] = lesser(first + i * max_threads + thread_index(), len - 1);
            HIPPRIM_NO_UNROLL
            for (unsigned which = 0; which < fields; ++which) {
                const auto ranks = field_ranks(reread(params).columns.fields[which], rows);
                Ends& so_far = shared.by_wave[which][wave_index()];
                const Ends before = so_far;
                Ends own = before;
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < batch; ++i) {
                    if (ranks.is_real[i]) own = wider(own, {{~ranks.of[i], ranks.of[i]}});
                }
                if (!ballot(own[0] != before[0] || own[1] != before[1])) continue;
                own = wave_scan(own, lane_index(), wider);
                if (lane_index() == wave_size - 1) so_far = own;
                wave_barrier();
            }
        }
        block_barrier();
        if (thread_index() >= 2 * fields) return;
        u64 end = 0;
        for (unsigned wave = 0; wave < waves; ++wave)
            end = greater(end, shared.by_wave[thread_index() / 2][wave][thread_index() % 2]);
        fetch_max(params.ranges + thread_index(), end);
    }

    // The bytes that this thread's strings share with an early one. It checks their offsets too.
    HIPPRIM_FN static u64 shared_prefix(const Params& params, u64 len, GridPosition grid) {
        const hipprim_strings& strings = params.columns.strings;
        // A null would share nothing with the others.
        const LaneMask real =
            ballot(lane_index() < len && is_valid(strings.validity, lane_index()));
        const String model(strings, real ? lowest_bit(real) : strings.rows);
        u64 shared = model.len;
        for (u64 row = grid.block * max_threads + thread_index(); row < len;
             row += grid.blocks * max_threads) {
            check_row(strings, row, params.columns.faults);
            if (is_valid(strings.validity, row))
                shared = equal_bytes(strings, model, String(strings, row), 0, shared);
        }
        return shared;
    }
};

HIPPRIM_END
