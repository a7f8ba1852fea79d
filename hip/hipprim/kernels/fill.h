// Fills an array with one word, or with its own indices.
#pragma once

#include "hipprim/grid/map.h"

HIPPRIM_BEGIN

struct Fill : MapKernel {
    using Params = hipprim_fill_params;
    using Functor = Nothing;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        if (params.count_up) {
            return for_each_index(grid, params.words, [&](u64 index) {
                store_number(params.output, index, params.word_bytes, index);
            });
        }
        with_word(params.word_bytes, [&](auto word) {
            __builtin_memcpy(&word, params.word, sizeof word);
            for_each_index(grid, params.words, [&](u64 index) {
                static_cast<decltype(word)*>(params.output)[index] = word;
            });
        });
    }
};

HIPPRIM_END
