// The first step: a block sorts one packed tile, or one tile of a long segment.
#pragma once

#include "hipprim/block/segmented_sort.h"
#include "hipprim/block/tile_load.h"
#include "hipprim/block/tile_store.h"
#include "hipprim/grid/offsets_check.h"
#include "hipprim/kernels/sort/segments/long_tiles.h"

HIPPRIM_BEGIN

// Walks through the segments of a packed tile. Whatever the offsets, it only moves forwards.
class SegmentCursor {
public:
    HIPPRIM_FN SegmentCursor(const hipprim_segments& given, const hipprim_packed_tile& tile)
        : given(given), tile(tile) {}

    // The segment that holds `position`, which is found at once if it follows the one before.
    HIPPRIM_FN Extent seek(unsigned position) {
        unsigned end = boundary(next + 1);
        if (end <= position) {
            HIPPRIM_NO_UNROLL
            for (u64 step = u64(1) << highest_bit(tile.segments); step; step /= 2)
                next += boundary(next + step) <= position ? step : 0;
            end = boundary(next + 1);
        }
        return {u16(lesser(boundary(next++), position)), u16(greater(end, position + 1))};
    }

private:
    HIPPRIM_FN unsigned boundary(u64 index) const {
        if (index == 0 || index >= tile.segments) return index ? unsigned(tile.count) : 0;
        if (!given.offsets.items)
            return lesser(unsigned(index * given.row_len), unsigned(tile.count));
        const u64 offset =
            count_at(given.offsets, tile.first_segment + index, tile.first + tile.count);
        return unsigned(greater(offset, tile.first) - tile.first);
    }

    const hipprim_segments& given;
    const hipprim_packed_tile& tile;
    u64 next = 0;
};

template <class Key, class Value, class Less, unsigned Threads, unsigned Items>
struct SortSegments {
    using Params = hipprim_segment_sort_params;
    using Functor = Less;
    using Tile = SharedTile<Key, Value, Threads, Items, 1>;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        8 + Tile::row_registers +
        (std::is_same_v<Less, IntegerOrder> || Tile::has_values ? 0 : Items);
    static_assert(Items < 64);

    struct Shared {
        Tile tile;
        Arrival<Tile> arrival;
        Extent extents[Threads];
    };

    struct Job {
        hipprim_packed_tile tile;
        u64 before_in_segment;
        unsigned passes_after;
    };

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared& shared,
                               GridPosition grid) {
        const Job job = job_at(params, grid.block);
        // Segments that overlap would overwrite each other's records, so no step may run.
        if (has_bad_offsets(params.check.verdicts)) {
            if (grid.block == 0 && thread_index() == 0 && params.merged.header)
                store_relaxed(&params.merged.header->tiles, 0);
            return;
        }
        const unsigned count = uniform(unsigned(job.tile.count));
        if (count == 0) return;
        TileLoad<Tile> load(params.input.keys, params.input.values, params.length.most);
        shared.arrival.initialize();
        if (wave_index() == 0)
            shared.arrival.pieces.describe(job.tile.first, count, count, load.lead);
        block_barrier();
        const unsigned lead = uniform(shared.arrival.pieces.firsts[0]);
        load.start(shared.tile, shared.arrival);
        const u64 heads = find_segments(params, job, shared, lead, count);
        load.finish(shared.tile, shared.arrival, 0);
        block_barrier();

        typename Tile::Row row;
        block_sort_segments(shared.tile, shared.extents, lead, count, heads, params.flip, less,
                            row);
        if (job.passes_after == 0) flip_keys<Less>(row.keys, params.flip);
        const hipprim_sort_side output = side_before(reread(params), job.passes_after);
        store_tile_at(shared.tile, row, output.keys, output.values, job.tile.first, count);
    }

    HIPPRIM_FN static Job job_at(const Params& params, u64 index) {
        if (params.rows_per_window) {
            const u64 first = index * params.window_len, rows = params.rows_per_window;
            const u64 most = rows * params.segments.row_len;
            return {{first, clamped_rest(length_of(params.length), first, most), 0, rows}, 0, 0};
        }
        if (index < 2 * params.windows) return {params.packed_tiles[index], 0, 0};
        if (index - 2 * params.windows >= long_tiles_in_pass(params)) return {};
        const hipprim_long_tile tile = params.merged.tiles[index - 2 * params.windows];
        const u64 before = u64(tile.index) * params.merged.tile_len;
        return {{tile.segment_start + before,
                 lesser<u64>(tile.segment_len - before, params.merged.tile_len), 0, 1},
                before,
                passes_for(tile.levels)};
    }

    // Returns the heads of this thread's row, and numbers its items if there are no values to load.
    HIPPRIM_FN static u64 find_segments(const Params& params, const Job& job, Shared& shared,
                                        unsigned lead, unsigned count) {
        const unsigned first = thread_index() * Items, real = clamped_rest(count, first, Items);
        SegmentCursor cursor(params.segments, job.tile);
        u64 heads = ~u64(0) << real;
        HIPPRIM_NO_UNROLL
        for (unsigned position = first; position < first + real;) {
            const Extent segment = cursor.seek(position);
            const unsigned end = lesser<unsigned>(segment.end, first + real);
            if (position == first) shared.extents[thread_index()] = segment;
            heads |= u64(1) << (position - first);
            if constexpr (Tile::has_values) {
                HIPPRIM_NO_UNROLL
                for (; !params.input.values && position < end; ++position)
                    shared.tile.values[lead + position] =
                        Value(job.before_in_segment + position - segment.begin);
            }
            position = end;
        }
        return heads & ((u64(1) << Items) - 1);
    }
};

HIPPRIM_END
