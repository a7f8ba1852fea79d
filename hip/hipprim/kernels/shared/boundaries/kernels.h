// Checks the offsets, and finds which of them fall in each tile of the kernel that follows.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/grid/offsets_check.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/shared/boundaries/abi.h"

HIPPRIM_BEGIN

// A thread for each tile and one more, if any are wanted, and then the checking blocks.
struct CountBoundaries : Untiled {
    using Params = hipprim_count_boundaries_params;
    using Shared = OffsetsCheck::Shared;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const Segments segments(params.segments, length_of(params.length));
        const u64 first_checker = grid.blocks - params.check.blocks;
        if (grid.block >= first_checker) {
            // The scalar registers are all taken.
            const u64 last_end = recomputed(segments.start + segments.len);
            const auto visit = [&](u64 segment, u64 begin, u64 end) {
                if (params.empty_folds.output && begin >= lesser(end, last_end))
                    write_init(reread(params).empty_folds, segment);
            };
            return OffsetsCheck::run(params.segments, params.check, u32(grid.block - first_checker),
                                     shared, visit);
        }
        // Of the boundaries at the input's end, only the first concerns a tile. There may be
        // millions.
        const u64 tile = grid.block * max_threads + thread_index(), first = tile * params.tile_len;
        if (tile <= params.tiles)
            params.segments.before_tile[tile] = lesser(
                segments.search_boundaries(lesser(first, segments.len)) + (first > segments.len),
                segments.count + 1);
    }

    HIPPRIM_FN static void write_init(const hipprim_empty_folds& folds, u64 segment) {
        HIPPRIM_NO_UNROLL
        for (unsigned word = 0; word < folds.words_per_item; ++word) {
            const unsigned byte = word * folds.word_bytes;
            const u32 bits = folds.init[byte / 4] >> byte % 4 * 8;
            with_word(folds.word_bytes, [&](auto zero) {
                using Word = decltype(zero);
                if constexpr (sizeof(Word) <= 4)
                    static_cast<Word*>(folds.output)[segment * folds.words_per_item + word] =
                        Word(bits);
            });
        }
    }
};

HIPPRIM_END
