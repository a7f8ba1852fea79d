// The runs that start in one tile, from marks that an earlier kernel has counted.
#pragma once

#include "hipprim/block/register_tile.h"
#include "hipprim/grid/length.h"

HIPPRIM_BEGIN

// The input's end counts as the start of one more run.
template <class Shape>
class TileRuns {
    static_assert(Shape::threads % 64 == 0 && 32 % Shape::run == 0);

public:
    HIPPRIM_FN TileRuns(const hipprim_run_marks* all, TileRange range)
        : marks(all + range.first / 64), count(range.count) {}

    HIPPRIM_FN bool are_none() const {
        const hipprim_run_marks last = marks[Shape::tile / 64 - 1];
        return uniform(count == Shape::tile && last.before == marks[0].before &&
                       !(last.bits[0] | last.bits[1]));
    }

    HIPPRIM_FN typename Shape::Heads heads() const {
        typename Shape::Heads heads = 0;
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const unsigned position = Shape::run_start(row);
            const u32 bits = marks[position / 64].bits[position / 32 % 2] >> position % 32;
            heads |= typename Shape::Heads(bits & ~0u >> (32 - Shape::run)) << row * Shape::run;
        }
        return heads;
    }

    // Shares them out among the block's threads, as `visit(run, position)`.
    template <class Visit>
    HIPPRIM_FN void for_each(Visit visit) const {
        constexpr unsigned batch = power_of_two_factor<Shape::items, 4>;
        const u64 own_bit = u64(1) << thread_index() % 64;
        HIPPRIM_NO_UNROLL
        for (unsigned first = thread_index(); first < Shape::tile;
             first += batch * Shape::threads) {
            hipprim_run_marks near[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i)
                near[i] =
                    load_aligned<hipprim_run_marks>(marks + (first + i * Shape::threads) / 64);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                const unsigned position = first + i * Shape::threads;
                const u64 bits = u64(near[i].bits[1]) << 32 | near[i].bits[0],
                          below = bits & (own_bit - 1);
                if ((bits & own_bit) || position == count)
                    visit(near[i].before + count_bits(u32(below)) + count_bits(u32(below >> 32)),
                          position);
            }
        }
    }

private:
    const hipprim_run_marks* const marks;
    const unsigned count;
};

HIPPRIM_END
