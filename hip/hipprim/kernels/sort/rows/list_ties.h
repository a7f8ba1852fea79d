// Lists the rows that tie with a neighbour, and where each group of them starts. A wave holds a
// stretch of the tile, in rows of one mark a lane.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/grid/map.h"
#include "hipprim/kernels/sort/rows/abi.h"

HIPPRIM_BEGIN

struct ListTies : Untiled {
    using Params = hipprim_list_ties_params;
    static constexpr unsigned items = HIPPRIM_TIES_ITEMS, tile = max_threads * items;

    struct Counts {
        u64 rows, groups;
    };

    struct Shared {
        Counts before_tile;
        BlockFold<u32, max_threads> in_tile;
        u32 tile;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const u32 id = claim_tile(params.look_back, u32(grid.block), shared.tile,
                                  [&](u32 other) { return other < grid.blocks; });
        const u64 len = length_of(params.length), first = u64(id) * tile;
        if (id > 0 && first >= len) return;
        const u64 own = first + wave_index() * items * wave_size + lane_index();

        // Each has a bit for each of this thread's items.
        u32 ties = 0, starts = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) {
            const auto mark_at = [&](u64 place) -> u32 {
                return place < len ? params.marks[place] : u8(HIPPRIM_STARTS_GROUP);
            };
            const u32 mark = mark_at(own + i * wave_size), next = mark_at(own + i * wave_size + 1);
            const bool is_tied = !(mark & next & HIPPRIM_STARTS_GROUP) &&
                                 !(params.skips_spent && mark & HIPPRIM_IS_SPENT);
            ties |= u32(is_tied) << i;
            starts |= u32(is_tied && mark & HIPPRIM_STARTS_GROUP) << i;
        }
        Counts before = counts_before_wave(params, id, first + tile >= len, ties, starts, shared);
        if (!ballot(ties)) return;

        u64 rows[items];
        load_indices(params.all_rows, rows,
                     [&](unsigned i) { return lesser(own + i * wave_size, len - 1); });
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) {
            const LaneMask tied = ballot(ties >> i & 1), starting = ballot(starts >> i & 1);
            const u64 entry = before.rows + count_below(tied);
            if (ties >> i & 1) {
                store_index(params.rows, entry, rows[i]);
                store_index(params.places, entry, own + i * wave_size);
            }
            if (starts >> i & 1)
                store_index(params.offsets, before.groups + count_below(starting), entry);
            before.rows += count_bits(tied), before.groups += count_bits(starting);
        }
    }

    // The last tile also writes the totals.
    HIPPRIM_FN static Counts counts_before_wave(const Params& params, u32 id, bool is_last,
                                                u32 ties, u32 starts, Shared& shared) {
        const auto add = [](Counts a, Counts b) {
            return Counts{a.rows + b.rows, a.groups + b.groups};
        };
        const auto unpacked = [](u32 both) { return Counts{both & 0xffff, both >> 16}; };
        const u32 own = count_bits(starts) << 16 | count_bits(ties);
        const auto sums = shared.in_tile(own, Sum());
        if (wave_index() == 0) {
            const Counts in_tile = unpacked(sums.of_all);
            Counts before =
                LookBack<Counts>(params.look_back).exchange(id, {in_tile, id == 0}, add);
            if (id == 0) before = {};
            if (lane_index() == 0) shared.before_tile = before;
            if (lane_index() == 0 && is_last) {
                const Counts all = add(before, in_tile);
                params.counts[0] = all.rows, params.counts[1] = all.groups;
                store_index(params.offsets, all.groups, all.rows);
            }
        }
        block_barrier();
        return add(shared.before_tile, unpacked(broadcast(sums.through_thread - own, 0)));
    }
};

HIPPRIM_END
