// Shares items out among blocks together with their segments, so that neither long segments nor
// crowds of empty ones make a block slow. A segment counts as so many items.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/wave/search.h"

HIPPRIM_BEGIN

// Lives in shared memory.
template <unsigned Weight, unsigned Threads>
class Share {
public:
    // Called by the whole block, for the share of `size` that has its number. There must be a
    // segment. Even with bad offsets, the shares leave out no segment, and none has more than
    // `size` items.
    HIPPRIM_FN void find(const hipprim_indices& offsets, u64 segments, u64 len, u64 block,
                         u32 size) {
        HIPPRIM_NO_UNROLL
        for (unsigned side = wave_index(); side < 2; side += Threads / wave_size) {
            const u64 limit = (block + side) * size;
            const auto start = [&](u64 segment) { return count_at(offsets, segment, len); };
            const u64 segment = wave_search(
                segments - 1, f32(limit) / f32(len + Weight * segments),
                [&](u64 earlier) { return start(earlier + 1) + Weight * (earlier + 1) <= limit; });
            const u64 item =
                lesser(greater(limit - Weight * segment, start(segment)), start(segment + 1));
            if (lane_index() == 0) at_segment[side] = segment, at_item[side] = item;
        }
        block_barrier();
    }

    // The segments from the first to the last may each have some of its items.
    HIPPRIM_FN u64 first_segment() const { return uniform_u64(at_segment[0]); }
    HIPPRIM_FN u64 last_segment() const { return uniform_u64(at_segment[1]); }
    HIPPRIM_FN u64 first_item() const { return uniform_u64(at_item[0]); }
    HIPPRIM_FN u32 items(u32 size) const {
        return uniform(u32(clamped_rest<u64>(at_item[1], at_item[0], size)));
    }

private:
    u64 at_segment[2], at_item[2];
};

HIPPRIM_END
