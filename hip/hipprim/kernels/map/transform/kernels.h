// Applies a user's map to each item, or to each pair of items.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/map/transform/abi.h"
#include "hipprim/thread/user_functors.h"

HIPPRIM_BEGIN

// A thread has `Items`, in runs of `Run` neighbours.
template <class A, class B, class Map, unsigned Threads, unsigned Items, unsigned Run>
struct Transform {
    using Params = hipprim_transform_params;
    using Functor = Map;
    using Shared = Nothing;
    using Output = typename Map::Output;
    static constexpr unsigned tile = Threads * Items, runs = Items / Run;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        16 + Items * (registers_of<A> + registers_of<B>)+Run * registers_of<Output>;

    HIPPRIM_FN static void run(const Params& params, const Map& map, Shared&, GridPosition grid) {
        const u64 first = grid.block * tile;
        const unsigned count = unsigned(clamped_rest<u64>(length_of(params.length), first, tile));
        if constexpr (Items > 1) {
            if (count == tile && is_in_words<A>(params.a) && is_in_words<B>(params.b) &&
                is_in_words<Output>(params.output))
                return map_runs(params, map, first);
        }
        HIPPRIM_NO_UNROLL
        for (u64 index = first + thread_index(); index < first + count; index += Threads)
            store_words(params.output, index,
                        map(load<A, 1, alignof(A)>(params.a, index)[0],
                            load<B, 1, alignof(B)>(params.b, index)[0]));
    }

    template <class T>
    HIPPRIM_FN static bool is_in_words(const void* array) {
        return is_aligned(array, widest_word<Array<T, Run>>);
    }

    template <class T, unsigned Count, unsigned Alignment = widest_word<Array<T, Count>>>
    HIPPRIM_FN static Array<T, Count> load(const void* array, u64 first) {
        Array<T, Count> items{};
        if constexpr (!std::is_empty_v<T>) {
            if (array)
                return load_words<Array<T, Count>, Alignment>(static_cast<const T*>(array) + first,
                                                              0);
            // Only an index type can do without an array.
            if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < Count; ++i)
                    items[i] = bit_cast<T>(Word<sizeof(T)>(first + i));
            }
        }
        return items;
    }

    // All loads are in flight before the first store.
    HIPPRIM_FN static void map_runs(const Params& params, const Map& map, u64 first) {
        const auto start = [first](unsigned run) {
            return first + (run * Threads + thread_index()) * Run;
        };
        Array<A, Run> a[runs];
        Array<B, Run> b[runs];
        HIPPRIM_UNROLL
        for (unsigned run = 0; run < runs; ++run)
            a[run] = load<A, Run>(params.a, start(run)),
            b[run] = load<B, Run>(params.b, start(run));
        HIPPRIM_UNROLL
        for (unsigned run = 0; run < runs; ++run) {
            Array<Output, Run> results;
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Run; ++i) results[i] = map(a[run][i], b[run][i]);
            store_aligned(static_cast<Output*>(params.output) + start(run), results);
        }
    }
};

HIPPRIM_END
