// Where a selection gets its marks from. Each gives a thread a bit for each of its items.
#pragma once

#include "hipprim/block/segment_heads.h"

HIPPRIM_BEGIN

// Flags, or the heads of runs.
struct GivenMarks {
    using Functor = Nothing;
    static constexpr bool may_start_runs = true;

    template <class Shape>
    HIPPRIM_FN static u32 load(const hipprim_key_column& column, Nothing, TileRange range) {
        return load_segment_heads<Shape, 4 * Shape::items>(column, range);
    }
};

// The items that a predicate keeps. It sees only real ones.
template <class Item, class Predicate>
struct KeptItems {
    using Functor = Predicate;
    static constexpr bool may_start_runs = false;

    template <class Shape>
    HIPPRIM_FN static u32 load(const hipprim_key_column& column, const Predicate& keeps,
                               TileRange range) {
        const Item* const tile = static_cast<const Item*>(column.keys) + range.first;
        u32 marks = 0;
        if constexpr (sizeof(Item) * Shape::run <= 128) {
            constexpr unsigned rows = rows_at_once<Shape, Item, 4 * Shape::items>;
            const u32 padding = bits_from<Shape>(range.count);
            HIPPRIM_NO_UNROLL
            for (unsigned first = 0; first < Shape::rows; first += rows) {
                const auto items = load_runs<Shape, rows, true>(tile, range.count, first);
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < rows * Shape::run; ++i) {
                    const unsigned bit = first * Shape::run + i;
                    if (!(padding >> bit & 1))
                        marks |= u32(keeps(items[i / Shape::run][i % Shape::run], Nothing()))
                                 << bit;
                }
            }
        } else {
            HIPPRIM_NO_UNROLL
            for (unsigned bit = 0; bit < Shape::items; ++bit) {
                const unsigned position = Shape::run_start(bit / Shape::run) + bit % Shape::run;
                if (position < range.count)
                    marks |= u32(keeps(load_words<Item>(tile, position), Nothing())) << bit;
            }
        }
        return marks;
    }
};

HIPPRIM_END
