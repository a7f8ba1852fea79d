// The first step of gathering strings: a running sum of their lengths. Each wave takes a stretch of
// the tile, in rows of one string a lane.
#pragma once

#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/grid/offsets_check.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/compound/take/rows.h"

HIPPRIM_BEGIN

template <unsigned Threads, unsigned Items>
struct StringOffsets {
    using Params = hipprim_take_strings_params;
    using Functor = Nothing;
    static constexpr unsigned max_threads = Threads, tile = Threads * Items,
                              data_registers = 4 * Items;

    struct Shared {
        BlockFold<u64, Threads> in_tile;
        u64 before_tile;
        u32 tile;
    };

    // Beyond a count, the offsets repeat the total, so those strings are empty.
    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const u32 id = claim_tile(params.look_back, u32(grid.block), shared.tile,
                                  [&](u32 other) { return other < grid.blocks; });
        const u64 first = u64(id) * tile + wave_index() * Items * wave_size + lane_index();
        const auto place = [first](unsigned i) { return first + i * wave_size; };
        u64 lengths[Items] = {}, own = 0;
        if (const u64 len = length_of(params.taken.length); u64(id) * tile < len)
            load_lengths(params, len, lengths, place);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) own += lengths[i];

        const auto sums = shared.in_tile(own, Sum());
        const Params& fresh = reread(params);
        if (wave_index() == 0) {
            const u64 before =
                LookBack<u64>(fresh.look_back).exchange(id, {sums.of_all, id == 0}, Sum());
            if (lane_index() == 0) shared.before_tile = id ? before : 0;
        }
        block_barrier();
        u64 so_far = shared.before_tile + broadcast(sums.through_thread - own, 0);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            const u64 end = so_far + wave_scan(lengths[i], lane_index(), Sum());
            if (place(i) <= fresh.taken.length.most)
                store_index(fresh.offsets_out, place(i), lesser(end - lengths[i], fresh.room));
            so_far = broadcast(end, wave_size - 1);
        }
        if (id + 1 < grid.blocks || thread_index() + 1 < Threads) return;
        if (fresh.total) *fresh.total = so_far;
        if (so_far > fresh.room && fresh.room_faults.claim)
            report(fresh.room_faults, {HIPPRIM_SHORT_OUTPUT, 0, so_far, fresh.room});
    }

    // A string whose offsets are bad counts as empty.
    template <class Place>
    HIPPRIM_FN static void load_lengths(const Params& params, u64 len, u64 (&lengths)[Items],
                                        Place place) {
        u64 rows[Items], starts[Items], bad = no_row;
        load_rows(params.taken, len, rows, place);
        if (params.taken.limit == 0) return;
        load_indices(params.offsets, starts,
                     [&](unsigned i) { return rows[i] == no_row ? 0 : rows[i]; });
        load_indices(params.offsets, lengths, [&](unsigned i) { return rows[i] + 1; });
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            const bool is_bad = starts[i] > lengths[i] || lengths[i] > params.bytes_len;
            if (is_bad && rows[i] != no_row) bad = rows[i] + (starts[i] <= params.bytes_len);
            lengths[i] = is_bad ? 0 : lengths[i] - starts[i];
        }
        if (bad != no_row)
            report_offset(params.offsets_faults, params.offsets, bad, params.bytes_len);
    }
};

HIPPRIM_END
