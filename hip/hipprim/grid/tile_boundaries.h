// The boundaries of segments that fall in one tile, and the head bits that they make.
#pragma once

#include "hipprim/block/segment_heads.h"
#include "hipprim/grid/segments.h"

HIPPRIM_BEGIN

template <class Shape>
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

    // Shares them out among the block's threads, as `visit(boundary, position)`. Of those at one
    // position only the first is visited. A thread loads `Batch` at once, in four registers each.
    template <unsigned Batch, class Visit>
    HIPPRIM_FN void for_each(Visit visit) const {
        if (are_crowded()) return search_each_position(visit);
        HIPPRIM_NO_UNROLL
        for (u64 own = begin + thread_index(); own < end; own += Batch * Shape::threads) {
            const auto boundary = [&](unsigned i) {
                return lesser(own + i * Shape::threads, end - 1);
            };
            u64 at[Batch], before[Batch];
            segments.positions(at, boundary);
            segments.positions(before,
                               [&](unsigned i) { return greater<u64>(boundary(i), 1) - 1; });
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Batch; ++i) {
                const bool is_first = boundary(i) == 0 || before[i] < at[i];
                if (own + i * Shape::threads < end && at[i] - first < Shape::tile && is_first)
                    visit(boundary(i), unsigned(at[i] - first));
            }
        }
    }

    // Called by the whole block. No thread may write `shared` again before a barrier.
    template <unsigned Batch>
    HIPPRIM_FN Heads heads(Shared& shared) const {
        if (are_none()) return 0;
        for (unsigned word = thread_index(); word < words; word += Shape::threads)
            shared.bits[word] = 0;
        block_barrier();
        const auto mark = [&](u64, unsigned position) {
            fetch_or(&shared.bits[position / 32], 1u << position % 32);
        };
        if (are_crowded())
            search_each_position(mark);
        else
            for_each_unclamped<Batch>(mark);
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
    // So many are mostly those of empty segments, which a search skips.
    HIPPRIM_FN bool are_crowded() const { return end > begin + 16 * Shape::tile; }

    // Needs far fewer registers than `for_each`, for a caller that is holding a tile. It may visit
    // a position twice, and the boundary at the input's end may come too late, or not at all.
    template <unsigned Batch, class Visit>
    HIPPRIM_FN void for_each_unclamped(Visit visit) const {
        const unsigned count = unsigned(end - begin);
        HIPPRIM_NO_UNROLL
        for (unsigned own = thread_index(); own < count; own += Batch * Shape::threads) {
            const auto boundary = [&](unsigned i) {
                return begin + lesser(own + i * Shape::threads, count - 1);
            };
            u64 at[Batch];
            segments.offsets(at, boundary);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Batch; ++i) {
                const u64 position = at[i] - (segments.start + first);
                if (position < Shape::tile) visit(boundary(i), unsigned(position));
            }
        }
    }

    // Only offsets can be crowded. A caller may be holding a tile, so this keeps to few registers.
    template <class Visit>
    HIPPRIM_FN void search_each_position(Visit visit) const {
        HIPPRIM_NO_UNROLL
        for (unsigned position = thread_index(); position < Shape::tile;
             position += Shape::threads) {
            u64 boundary = begin;
            HIPPRIM_NO_UNROLL
            for (int shift = highest_bit(end - begin); shift >= 0; --shift) {
                const u64 next = boundary + (u64(1) << shift);
                if (next < end && segments.offset_position(next - 1) - first < position)
                    boundary = next;
            }
            if (segments.offset_position(boundary) - first == position) visit(boundary, position);
        }
    }

    const Segments& segments;
    const u64 first, begin, end;
};

HIPPRIM_END
