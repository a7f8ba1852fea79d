// Where a selection gets its marks and its items from. A thread gets a bit for each of its items.
#pragma once

#include "hipprim/block/move_listed.h"
#include "hipprim/block/segment_heads.h"
#include "hipprim/kernels/select/compact/abi.h"

HIPPRIM_BEGIN

// Flags or the heads of runs, and items in an array.
struct GivenMarks {
    using Functor = Nothing;
    static constexpr bool may_start_runs = true;
    static constexpr unsigned registers = 0;

    template <class Shape, class Any>
    HIPPRIM_FN static u32 load(const hipprim_compact_params& params, const Any&, TileRange range) {
        if (!params.bits.number)
            return load_segment_heads<Shape, 4 * Shape::items>(params.marks, range);
        u32 marks = 0;
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const unsigned start = Shape::run_start(row);
            marks |= load_bits(params.bits.items, params.bits.number - 1 + range.first + start,
                               clamped_rest(range.count, start, Shape::run))
                     << row * Shape::run;
        }
        return marks;
    }

    // As `move_listed`, for the whole block.
    template <unsigned Threads, class Any, class PositionOf>
    HIPPRIM_FN static void move(const hipprim_moved_items& moved, const Any&, u64 first,
                                unsigned count, u64 place, PositionOf position_of) {
        move_listed<Threads, 8>(moved, first, count, place, position_of);
    }
};

// The marks come from a predicate.
template <class Input>
struct PredicateMarks : GivenMarks {
    using Functor = Input;
    static constexpr bool may_start_runs = false;
    static constexpr unsigned registers = Input::item_bytes > 16 ? 32 : 0;

    template <class Shape>
    HIPPRIM_FN static u32 load(const hipprim_compact_params&, const Input& input, TileRange range) {
        const MappedItems<Input> tile{input, range.first};
        u32 marks = 0;
        if constexpr (Input::item_bytes * Shape::run <= 384) {
            constexpr unsigned rows = rows_within<Shape::rows, Input::item_bytes * Shape::run, 128>;
            HIPPRIM_NO_UNROLL
            for (unsigned first = 0; first < Shape::rows; first += rows) {
                const auto flags = load_runs<Shape, rows, true>(tile, range.count, first);
                u32 own = 0;
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < rows * Shape::run; ++i)
                    own |= u32(flags[i / Shape::run][i % Shape::run]) << i;
                marks |= own << first * Shape::run;
            }
        } else {
            HIPPRIM_NO_UNROLL
            for (unsigned bit = 0; bit < Shape::items; ++bit) {
                const unsigned position = Shape::run_start(bit / Shape::run) + bit % Shape::run;
                const auto run_at = [&](unsigned) {
                    return LooseRun{position, position < range.count};
                };
                marks |= u32(load_loose_runs<1, 1>(tile, false, run_at)[0][0]) << bit;
            }
        }
        return marks;
    }
};

// The items come from a map, which sees only those that are kept.
template <class Input>
struct MarksOfMapped : GivenMarks {
    using Functor = Input;
    static constexpr bool may_start_runs = false;

    template <unsigned Threads, class PositionOf>
    HIPPRIM_FN static void move(const hipprim_moved_items& moved, const Input& input, u64 first,
                                unsigned count, u64 place, PositionOf position_of) {
        constexpr unsigned batch = rows_within<4, Input::item_bytes, 128>;
        count = unsigned(clamped_rest<u64>(moved.room, place, count));
        HIPPRIM_NO_UNROLL
        for (unsigned done = thread_index(); done < count; done += batch * Threads) {
            const auto is_real = [&](unsigned i) { return done + i * Threads < count; };
            const auto items = input.template load<1, batch>(first, false, [&](unsigned i) {
                return LooseRun{position_of(lesser(done + i * Threads, count - 1)), is_real(i)};
            });
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                if (is_real(i)) store_words(moved.output, place + done + i * Threads, items[i][0]);
            }
        }
    }
};

HIPPRIM_END
