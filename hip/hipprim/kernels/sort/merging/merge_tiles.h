// Where an output tile of a merge pass lies. FindSplits and the merge must agree on it.
#pragma once

#include "hipprim/kernels/sort/merging/step.h"

HIPPRIM_BEGIN

struct MergeTile {
    u64 group_start;
    u32 index_in_group;

    HIPPRIM_FN MergeTile(const hipprim_merge_pass& pass, u32 tile)
        : group_start(tile / pass.tiles_per_group * pass.run_len * pass.runs),
          index_in_group(tile % pass.tiles_per_group) {}

    HIPPRIM_FN u64 run_start(const hipprim_merge_pass& pass, unsigned run) const {
        return group_start + run * pass.run_len;
    }
    HIPPRIM_FN u64 start_in_group(const hipprim_merge_pass& pass) const {
        return u64(index_in_group) * pass.tile_len;
    }
};

// The pass's tiles that hold any items.
HIPPRIM_FN u32 tiles_in_use(const hipprim_merge_pass& pass, const SortStep& step) {
    if (step.len == step.io.length.most) return pass.tiles;
    const u64 group = pass.run_len * pass.runs;
    return u32(step.len / group * pass.tiles_per_group +
               (step.len % group + pass.tile_len - 1) / pass.tile_len);
}

HIPPRIM_END
