// A level's third step: turns the chunks' counts into their places in the output, and decides what
// becomes of each bucket. A part has several blocks, which share out its digits.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/sort/counting/route_buckets.h"

HIPPRIM_BEGIN

struct PlaceDigits : Untiled {
    using Params = hipprim_count_params;
    static_assert(max_threads == HIPPRIM_DIGITS);
    static constexpr unsigned batch = 16;

    struct Shared {
        BucketRouter router;
        u64 starts[HIPPRIM_DIGITS + 1];
        u64 shares[max_threads];
        BlockFold<u64, max_threads> ends;
        BlockAny<max_threads> is_misled;
    };

    // The last block of each part routes its buckets.
    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const u32 which = u32(grid.block) / params.blocks_per_part,
                  role = u32(grid.block) % params.blocks_per_part,
                  placers = params.blocks_per_part - 1;
        if (which >= params.lengths->parts[params.level]) return;
        const hipprim_part& part = params.parts[which];
        const u32 chunks = u32((part.len - 1) / (params.tile_len * params.tiles_per_chunk) + 1);
        const unsigned thread = thread_index();
        // A pass that leaves many keys together is wasted. Merging them at once bounds what a
        // misleading sample can cost.
        const bool is_misled = shared.is_misled(part.widths[thread] == HIPPRIM_WIDE &&
                                                part.counts[thread] > part.misled_above);
        if (is_misled || !part.is_unsorted) {
            if (role == placers) return BucketRouter::route_unmoved(params, part);
            for (u32 chunk = role * max_threads + thread; chunk < chunks;
                 chunk += placers * max_threads)
                params.chunks[part.first_chunk + chunk].count = 0;
            return;
        }
        if (thread == 0) shared.starts[0] = part.first;
        shared.starts[thread + 1] =
            part.first + shared.ends(part.counts[thread], Sum()).through_thread;
        block_barrier();
        if (role == placers) return shared.router.route(params, part, shared.starts);

        // A block has `width` digits, and `placers` threads share out the chunks for each.
        const unsigned width = HIPPRIM_DIGITS / placers, share = thread / width,
                       digit = role * width + thread % width;
        const u32 each = (chunks - 1) / placers + 1, own = clamped_rest(chunks, share * each, each);
        u64* const column =
            params.by_chunk + u64(part.first_chunk + share * each) * HIPPRIM_DIGITS + digit;
        u64 in_share = 0;
        if (share + 1 < placers) for_each(column, own, [&](u64&, u64 count) { in_share += count; });
        shared.shares[thread] = in_share;
        block_barrier();
        u64 next = shared.starts[digit];
        for (unsigned earlier = thread % width; earlier < thread; earlier += width)
            next += shared.shares[earlier];
        for_each(column, own, [&](u64& entry, u64 count) { entry = next, next += count; });
    }

    // Visits one digit's entries for so many chunks, with many loads in flight.
    template <class Visit>
    HIPPRIM_FN static void for_each(u64* column, u32 chunks, Visit visit) {
        HIPPRIM_NO_UNROLL
        for (u32 done = 0; done < chunks; done += batch, column += batch * HIPPRIM_DIGITS) {
            u32 counts[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i)
                counts[i] = u32(column[lesser(i, chunks - done - 1) * HIPPRIM_DIGITS]);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                if (i < chunks - done) visit(column[i * HIPPRIM_DIGITS], counts[i]);
            }
        }
    }
};

HIPPRIM_END
