// Stores the results of a map or a predicate.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/map/transform/abi.h"
#include "hipprim/thread/mapped.h"

HIPPRIM_BEGIN

// A thread has `Items`, in runs of `Run` neighbours.
template <class Input, unsigned Threads, unsigned Items, unsigned Run>
struct Transform {
    using Params = hipprim_transform_params;
    using Functor = Input;
    using Shared = Nothing;
    using Output = typename Input::Item;
    static constexpr unsigned tile = Threads * Items, rows = Items / Run;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        16 + (Items * Input::item_bytes + 3) / 4 + Items * registers_of<Output>;

    HIPPRIM_FN static void run(const Params& params, const Input& input, Shared&,
                               GridPosition grid) {
        const u64 first = grid.block * tile;
        // Clang 21 miscompiles a branch and a select that share one 64-bit comparison.
        const unsigned count =
            uniform(u32(clamped_rest<u64>(length_of(params.length), first, tile)));
        Output* const output = static_cast<Output*>(params.output) + first;
        if constexpr (Items > 1) {
            if (count == tile) {
                const auto run_at = [](unsigned row) {
                    return LooseRun{(row * Threads + thread_index()) * Run, Run};
                };
                return store_loose_runs(output, is_aligned(output, widest_word<Array<Output, Run>>),
                                        run_at,
                                        input.template load<Run, rows>(first, Run > 1, run_at));
            }
        }
        HIPPRIM_NO_UNROLL
        for (unsigned index = thread_index(); index < count; index += Threads) {
            const auto run_at = [index](unsigned) { return LooseRun{index, 1}; };
            store_words(output, index, input.template load<1, 1>(first, false, run_at)[0][0]);
        }
    }
};

HIPPRIM_END
