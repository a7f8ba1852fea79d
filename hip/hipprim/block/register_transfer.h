// Moves a tile between memory and registers.
#pragma once

#include "hipprim/block/register_tile.h"
#include "hipprim/thread/mapped.h"

HIPPRIM_BEGIN

template <Transfer Method>
constexpr bool uses_exchange = Method == Transfer::transpose || Method == Transfer::warp_transpose;

// Shared memory for the transposing methods. A gap after each even row spreads the banks.
template <class Shape, class T, Transfer Method>
struct Exchange {
    static constexpr unsigned pitch = Shape::items | 1;
    static constexpr bool by_block = Method == Transfer::transpose;

    // Vectorized runs that cannot be stored as words are spread over the lanes, a row at a time.
    static constexpr bool spreads_runs =
        Shape::is_vectorized && Shape::run > 1 && Shape::algorithm == BlockScan::warp_scan;

    alignas(spreads_runs ? 16 : alignof(T)) T items[uses_exchange<Method> ? Shape::threads * pitch
                                                    : spreads_runs ? Shape::threads * Shape::run
                                                                   : 1];

    HIPPRIM_FN T& at(unsigned position) {
        return items[position / Shape::items * pitch + position % Shape::items];
    }
    HIPPRIM_FN T& own(unsigned i) { return items[thread_index() * pitch + i]; }
    HIPPRIM_FN static void barrier() { by_block ? block_barrier() : wave_barrier(); }

    // The position that this thread moves on turn `i`, next to its neighbours'.
    HIPPRIM_FN static unsigned striped(unsigned i) {
        return by_block ? i * Shape::threads + thread_index()
                        : Shape::wave_start() + i * wave_size + lane_index();
    }
};

template <class Shape, class T>
HIPPRIM_FN bool runs_are_words(const T* tile, unsigned count) {
    return Shape::wave_start() + wave_size * Shape::items <= count &&
           is_aligned(tile, widest_word<Array<T, Shape::run>>);
}

// This thread's runs in `Rows` rows from `first_row` on.
template <class Shape, unsigned Rows, bool Vectorize, class T>
HIPPRIM_FN Array<Array<T, Shape::run>, Rows> load_runs(const T* tile, unsigned count,
                                                       unsigned first_row) {
    Array<Array<T, Shape::run>, Rows> runs;
    const unsigned start = Shape::run_start(first_row);
    if (Vectorize && runs_are_words<Shape>(tile, count)) {
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Rows; ++row)
            runs[row] = load_aligned<Array<T, Shape::run>>(tile + start + row * Shape::row_pitch);
    } else {
        const unsigned room = count - lesser(start, count);
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Rows; ++row) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Shape::run; ++i) {
                runs[row][i] = T();
                if (row * Shape::row_pitch + i < room)
                    runs[row][i] = (tile + start)[row * Shape::row_pitch + i];
            }
        }
    }
    return runs;
}

template <class Shape, unsigned Rows, bool, class Input>
HIPPRIM_FN auto load_runs(MappedItems<Input> tile, unsigned count, unsigned first_row) {
    const bool are_whole = ballot(Shape::wave_start() + wave_size * Shape::items <= count);
    return load_loose_runs<Shape::run, Rows>(tile, are_whole, [&](unsigned row) {
        const unsigned start = Shape::run_start(first_row + row);
        return LooseRun{start, clamped_rest(count, start, Shape::run)};
    });
}

template <class Shape, class T>
HIPPRIM_FN void store_runs(T* tile, unsigned count, const typename Shape::template Rows<T>& runs,
                           Exchange<Shape, T, Shape::store>& exchange) {
    T* const own = tile + Shape::run_start(0);
    if (Shape::store == Transfer::vectorize && runs_are_words<Shape>(tile, count)) {
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row)
            store_aligned(own + row * Shape::row_pitch, runs[row]);
    } else if constexpr (Exchange<Shape, T, Shape::store>::spreads_runs) {
        T* const spread = exchange.items + wave_index() * Shape::row_pitch;
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            store_aligned(spread + lane_index() * Shape::run, runs[row]);
            wave_barrier();
            const unsigned start = Shape::wave_start() + row * Shape::row_pitch;
            HIPPRIM_NO_UNROLL
            for (unsigned i = lane_index(); i < clamped_rest(count, start, Shape::row_pitch);
                 i += wave_size)
                tile[start + i] = spread[i];
            wave_barrier();
        }
    } else {
        const unsigned room = count - lesser(Shape::run_start(0), count);
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Shape::run; ++i) {
                if (row * Shape::row_pitch + i < room)
                    own[row * Shape::row_pitch + i] = runs[row][i];
            }
        }
    }
}

template <class Shape, class T>
HIPPRIM_FN typename Shape::template Rows<T> block_load(const void* array, TileRange range,
                                                       Exchange<Shape, T, Shape::load>& exchange) {
    const T* const tile = static_cast<const T*>(array) + range.first;
    if constexpr (uses_exchange<Shape::load>) {
        typename Shape::template Rows<T> items;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Shape::items; ++i)
            items[0][i] = load_words<T>(tile, lesser(exchange.striped(i), range.count - 1));
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Shape::items; ++i) exchange.at(exchange.striped(i)) = items[0][i];
        exchange.barrier();
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Shape::items; ++i) items[0][i] = exchange.own(i);
        return items;
    } else {
        constexpr bool vectorize = Shape::load == Transfer::vectorize;
        return load_runs<Shape, Shape::rows, vectorize>(tile, range.count, 0);
    }
}

template <class Shape, class T, class Input>
HIPPRIM_FN auto block_load(MappedItems<Input> array, TileRange range,
                           Exchange<Shape, T, Shape::load>&) {
    return load_runs<Shape, Shape::rows, true>(array + range.first, range.count, 0);
}

template <class Shape, class T>
HIPPRIM_FN void block_store(void* array, TileRange range,
                            const typename Shape::template Rows<T>& items,
                            Exchange<Shape, T, Shape::store>& exchange) {
    T* const tile = static_cast<T*>(array) + range.first;
    if constexpr (uses_exchange<Shape::store>) {
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Shape::items; ++i) exchange.own(i) = items[0][i];
        exchange.barrier();
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Shape::items; ++i) {
            const unsigned position = exchange.striped(i);
            if (position < range.count) store_words(tile, position, exchange.at(position));
        }
    } else {
        store_runs<Shape>(tile, range.count, items, exchange);
    }
}

template <class Input, unsigned Run, unsigned Rows, class Convert>
HIPPRIM_FN auto converted(const Array<Array<Input, Run>, Rows>& values, Convert convert) {
    Array<Array<decltype(convert(values[0][0])), Run>, Rows> items;
    HIPPRIM_UNROLL
    for (unsigned row = 0; row < Rows; ++row) {
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Run; ++i) items[row][i] = convert(values[row][i]);
    }
    return items;
}

// Converts each value to the type that an operator works in.
template <class Rows, class Folding>
HIPPRIM_FN auto widen(const Rows& values, const Folding& folding) {
    return converted(values, [&](const auto& value) { return folding.input(value); });
}

HIPPRIM_END
