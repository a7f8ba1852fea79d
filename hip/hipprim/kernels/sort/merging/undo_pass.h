// Follows each merge pass with a user's comparator. If that contradicted itself, so that the pass
// may have lost items, this copies the pass's input over its output.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/sort/merging/step.h"

HIPPRIM_BEGIN

struct UndoPass : Untiled {
    using Params = hipprim_undo_pass_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const SortStep step(params.io);
        if (step.is_idle() || !*params.contradicted) return;
        copy(params.io.keys_out, params.io.keys_in, step.len * params.key_bytes, grid);
        copy(params.io.values_out, params.io.values_in, step.len * params.value_bytes, grid);
    }

    HIPPRIM_FN static void copy(void* to, const void* from, u64 bytes, GridPosition grid) {
        if (!to) return;
        const u64 alignments = uintptr_t(to) | uintptr_t(from) | bytes | 16;
        with_word(1u << lowest_bit(alignments), [&](auto word) {
            using Word = decltype(word);
            for (u64 i = grid.block * max_threads + thread_index(); i < bytes / sizeof word;
                 i += grid.blocks * max_threads) {
                static_cast<Word*>(to)[i] = static_cast<const Word*>(from)[i];
            }
        });
    }
};

HIPPRIM_END
