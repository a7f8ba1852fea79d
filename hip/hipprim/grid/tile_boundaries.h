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

    // `before_tile` says for each tile, and one more, how many lie before it. If it is null, each
    // wave searches for them.
    HIPPRIM_FN TileBoundaries(const Offsets& offsets, const u64* before_tile, u32 tile)
        : offsets(offsets), first(u64(tile) * Shape::tile) {
        if (before_tile) {
            begin = uniform_u64(before_tile[tile]), end = uniform_u64(before_tile[u64(tile) + 1]);
            return;
        }
        HIPPRIM_NO_UNROLL
        for (unsigned side = 0; side < 2; ++side)
            begin = end, end = offsets.boundaries_before_tile(first + side * Shape::tile);
    }

    // Called by the whole block. No thread may write `shared` again before a barrier.
    template <unsigned Batch>
    HIPPRIM_FN Heads heads(Shared& shared) const {
        if (begin >= end) return 0;
        for (unsigned word = thread_index(); word < words; word += Shape::threads)
            shared.bits[word] = 0;
        block_barrier();
        const auto mark = [&](unsigned position) {
            fetch_or(&shared.bits[position / 32], 1u << position % 32);
        };
        if (are_crowded())
            search_each_position(mark);
        else
            for_each<Batch>(mark);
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

    // Shares their positions out among the block's threads, each of which loads `Batch` at once. It
    // may visit a position twice, and the one at the input's end too late or not at all.
    template <unsigned Batch, class Visit>
    HIPPRIM_FN void for_each(Visit visit) const {
        const unsigned count = unsigned(end - begin);
        HIPPRIM_NO_UNROLL
        for (unsigned own = thread_index(); own < count; own += Batch * Shape::threads) {
            const auto boundary = [&](unsigned i) {
                return begin + lesser(own + i * Shape::threads, count - 1);
            };
            u64 at[Batch];
            load_indices(offsets.given, at, boundary);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Batch; ++i) {
                const u64 position = at[i] - (offsets.start + first);
                if (position < Shape::tile) visit(unsigned(position));
            }
        }
    }

    // The caller is holding a tile, so this keeps to few registers.
    template <class Visit>
    HIPPRIM_FN void search_each_position(Visit visit) const {
        HIPPRIM_NO_UNROLL
        for (unsigned position = thread_index(); position < Shape::tile;
             position += Shape::threads) {
            u64 boundary = begin;
            HIPPRIM_NO_UNROLL
            for (int shift = highest_bit(end - begin); shift >= 0; --shift) {
                const u64 next = boundary + (u64(1) << shift);
                if (next < end && offsets.position(next - 1) - first < position) boundary = next;
            }
            if (offsets.position(boundary) - first == position) visit(position);
        }
    }

    const Offsets& offsets;
    const u64 first;
    u64 begin = 0, end = 0;
};

HIPPRIM_END
