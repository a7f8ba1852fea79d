// Where a tile of a long segment stands in a merge pass. All segments finish in the last pass, so
// one that needs few sits out the first.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/sort/segments/abi.h"
#include "hipprim/thread/words.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

constexpr unsigned most_runs = 1 << HIPPRIM_LEVELS_PER_PASS;

HIPPRIM_FN unsigned passes_for(unsigned levels) {
    return (levels + HIPPRIM_LEVELS_PER_PASS - 1) / HIPPRIM_LEVELS_PER_PASS;
}

// The side that a step writes, so that the last writes the output.
HIPPRIM_FN hipprim_sort_side side_before(const hipprim_segment_sort_params& params,
                                         unsigned passes) {
    return {passes % 2 ? params.other.keys : params.output.keys,
            passes % 2 ? params.other.values : params.output.values};
}

// Called by a whole wave.
HIPPRIM_FN void list_long_segment(const hipprim_long_list& list, u64 start, u64 len) {
    const u64 tiles = (len - 1) / list.tile_len + 1;
    const unsigned levels = highest_bit(2 * tiles - 1), lane = lane_index();
    u64 entry = 0;
    if (lane == 0) entry = fetch_add(&list.header->tiles, tiles);
    entry = broadcast(entry, 0);
    // The first step goes by the last pass's flag, so even a segment of one tile sets that.
    if (lane < greater(passes_for(levels), 1u)) store_relaxed(&list.header->needs_pass[lane], 1);
    for (u64 index = lane; index < clamped_rest<u64>(list.room, entry, tiles); index += wave_size)
        list.tiles[entry + index] = {start, len, u32(index), levels};
}

// The number of tiles of long segments, or 0 if no segment needs this pass.
HIPPRIM_FN u64 long_tiles_in_pass(const hipprim_segment_sort_params& params) {
    const hipprim_long_segments* const listed = params.merged.header;
    if (!listed || !listed->needs_pass[params.passes_after]) return 0;
    return uniform_u64(lesser<u64>(listed->tiles, params.merged.room));
}

// The pass merges each group of `runs` sorted runs into one.
struct LongTile {
    u64 first, group_start, group_len, run_len;
    unsigned count, index_in_group, runs, passes;

    HIPPRIM_FN LongTile(const hipprim_segment_sort_params& params, u64 entry) {
        const hipprim_long_tile tile = params.merged.tiles[entry];
        const u64 segment_end = tile.segment_start + tile.segment_len;
        passes = passes_for(tile.levels);
        const unsigned done = passes - lesser(params.passes_after + 1, passes);
        const unsigned levels_before = tile.levels * done / greater(passes, 1u),
                       levels_after = tile.levels * (done + 1) / greater(passes, 1u);
        first = tile.segment_start + u64(tile.index) * params.merged.tile_len;
        count = unsigned(lesser<u64>(segment_end - first, params.merged.tile_len));
        index_in_group = unsigned(tile.index & ((u64(1) << levels_after) - 1));
        runs = 1 << (levels_after - levels_before);
        run_len = u64(params.merged.tile_len) << levels_before;
        group_start = first - u64(index_in_group) * params.merged.tile_len;
        group_len = lesser(segment_end - group_start, run_len * runs);
    }

    HIPPRIM_FN bool sits_out(const hipprim_segment_sort_params& params) const {
        return uniform(passes) <= params.passes_after;
    }
};

HIPPRIM_END
