// The boundaries of segments that fall in one tile, and the head bits that they make.
#pragma once

#include "hipprim/block/segment_heads.h"
#include "hipprim/grid/segments.h"

HIPPRIM_BEGIN

// A thread loads `Batch` boundaries at once, which costs it four registers each.
template <class Shape, unsigned Batch>
class TileBoundaries {
    using Heads = typename Shape::Heads;
    static constexpr unsigned words = Shape::tile / 32;

public:
    // A bit for each position in the tile.
    struct Shared {
        u32 bits[words];
    };

    HIPPRIM_FN TileBoundaries(const Segments& segments, u32 tile)
        : segments(segments),
          first(u64(tile) * Shape::tile),
          begin(uniform_u64(segments.boundaries_before(tile, first))),
          end(uniform_u64(segments.boundaries_before(u64(tile) + 1, first + Shape::tile))) {}

    HIPPRIM_FN bool are_none() const { return begin >= end; }

    // Shares them out among the block's threads, as `visit(boundary, position)`. Where several lie
    // at one position, the first is visited and, unless `OnlyFirsts`, perhaps others too.
    template <bool OnlyFirsts, class Visit>
    HIPPRIM_FN void for_each(Visit visit) const {
        // So many are mostly those of empty segments, and a search skips them.
        if (end > begin + 16 * Shape::tile) return search_each_position(visit);
        constexpr unsigned batch = Batch, stride = Shape::threads;
        HIPPRIM_NO_UNROLL
        for (u64 own = begin + thread_index(); own < end; own += batch * stride) {
            const auto boundary = [&](unsigned i) { return lesser(own + i * stride, end - 1); };
            u64 at[batch], before[batch] = {};
            segments.positions(at, boundary);
            if (OnlyFirsts)
                segments.positions(before,
                                   [&](unsigned i) { return greater<u64>(boundary(i), 1) - 1; });
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                const bool is_repeat = OnlyFirsts && boundary(i) > 0 && before[i] >= at[i];
                if (own + i * stride < end && at[i] - first < Shape::tile && !is_repeat)
                    visit(own + i * stride, unsigned(at[i] - first));
            }
        }
    }

    // Called by the whole block. No thread may write `shared` again before a barrier.
    HIPPRIM_FN Heads heads(Shared& shared) const {
        if (are_none()) return 0;
        for (unsigned word = thread_index(); word < words; word += Shape::threads)
            shared.bits[word] = 0;
        block_barrier();
        for_each<false>([&](u64, unsigned position) {
            fetch_or(&shared.bits[position / 32], 1u << position % 32);
        });
        block_barrier();
        // The most bits that never straddle two words.
        constexpr unsigned step = power_of_two_factor<Shape::run, 32>;
        Heads heads = 0;
        HIPPRIM_UNROLL
        for (unsigned item = 0; item < Shape::items; item += step) {
            const unsigned position = Shape::run_start(item / Shape::run) + item % Shape::run;
            heads |= Heads(shared.bits[position / 32] >> position % 32 & ~0u >> (32 - step))
                     << item;
        }
        return heads;
    }

private:
    template <class Visit>
    HIPPRIM_FN void search_each_position(Visit visit) const {
        const unsigned positions = unsigned(lesser<u64>(segments.len - first + 1, Shape::tile));
        HIPPRIM_NO_UNROLL
        for (unsigned position = thread_index(); position < positions; position += Shape::threads) {
            const u64 boundary = segments.search_boundaries(first + position);
            if (boundary < end && segments.position(boundary) == first + position)
                visit(boundary, position);
        }
    }

    const Segments& segments;
    const u64 first, begin, end;
};

HIPPRIM_END
