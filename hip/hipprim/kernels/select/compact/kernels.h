// Moves the marked items together. A tile waits for its place holding only bits, and reads its
// items afterwards, so one kernel serves every type.
#pragma once

#include "hipprim/block/marked_positions.h"
#include "hipprim/block/segment_heads.h"
#include "hipprim/grid/claim_tile.h"
#include "hipprim/grid/length.h"
#include "hipprim/grid/look_back.h"
#include "hipprim/kernels/select/compact/abi.h"

HIPPRIM_BEGIN

// The marks so far, and where the last lies.
struct Tally {
    u64 marks, last;

    struct Join {
        HIPPRIM_FN Tally operator()(Tally a, Tally b) const {
            return {a.marks + b.marks, greater(a.last, b.last)};
        }
    };
};

template <unsigned Threads, unsigned Items>
struct Compact {
    using Params = hipprim_compact_params;
    using Functor = Nothing;
    using Shape = RegisterTile<Threads, Items, Transfer::vectorize, Transfer::vectorize,
                               BlockScan::warp_scan, u8>;
    using Positions = MarkedPositions<Shape>;
    static constexpr unsigned max_threads = Threads, data_registers = Items;

    struct Shared {
        Tally before;
        u32 tile;
        Positions positions;
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const u64 len = length_of(params.length);
        if (params.has_starts) pad_beyond_items(params, len, grid);
        if (grid.block * Shape::tile > len) return;
        const u32 tile = claim_tile(params.look_back, shared.tile);
        const u64 first = u64(tile) * Shape::tile;
        const TileRange range{first, unsigned(lesser<u64>(len - first, Shape::tile))};

        u32 marks = load_segment_heads<Shape, 4 * Items>(params.marks, range);
        if (first == 0 && thread_index() == 0) marks |= params.marks_first;
        Positions& positions = shared.positions;
        positions.record(marks, range.count);
        block_barrier();

        const unsigned marked = uniform(positions.total());
        const bool is_last = range.count < Shape::tile, moves_all = params.others_from.items;
        const bool may_pad = params.has_starts && len - first - range.count < params.room;
        const bool has_output = marked || is_last || moves_all || may_pad || params.ids.items;
        if (wave_index() == 0) {
            const Fold<Tally> own{{marked, marked ? first + positions.last() : 0}, tile == 0};
            const Tally before =
                LookBack<Tally>(params.look_back).exchange(tile, own, Tally::Join(), has_output);
            if (lane_index() == 0) shared.before = choose(tile == 0, Tally(), before);
        }
        hipprim_run_marks* const ranked = params.ranked ? params.ranked + first / 64 : nullptr;
        if (!has_output) {
            if (ranked) positions.write(ranked, 0);
            return;
        }
        if (params.ids.items)
            positions.count_marks();
        else
            positions.list(range.count, moves_all);
        block_barrier();

        const Tally before = shared.before;
        if (params.ids.items) return number_items(params.ids, positions, range, before.marks);
        if (ranked) positions.write(ranked, before.marks);
        // Held all through the look-back, the outputs' parameters would spill.
        const Params& fresh = reread(params);
        if (fresh.output) move_items(fresh, positions, range, marked, before.marks);
        if (fresh.starts.items || fresh.lengths.items)
            describe_runs(fresh, positions, range, before);
        if (may_pad) pad_for_unmarked(fresh, len, first - before.marks, range.count - marked);
        if (is_last && thread_index() == 0) finish(fresh, before.marks + marked);
    }

    HIPPRIM_FN static void finish(const Params& params, u64 marks) {
        if (params.count.items) store_index(params.count, 0, marks);
        const u64 results = marks + params.has_starts;
        if (params.faults.claim && results > params.room)
            report(params.faults, {HIPPRIM_SHORT_OUTPUT, 0, results, params.room});
    }

    // No tile knows where the spare starts begin. But up to place `len` there is one for each item
    // that is not marked, so each tile fills its share of them, counting down from there.
    HIPPRIM_FN static void pad_for_unmarked(const Params& params, u64 len, u64 before,
                                            unsigned count) {
        HIPPRIM_NO_UNROLL
        for (unsigned done = thread_index(); done < count; done += Threads) {
            const u64 place = len - before - done;
            if (place < params.room) store_index(params.starts, place, len);
        }
    }

    HIPPRIM_FN static void pad_beyond_items(const Params& params, u64 len, GridPosition grid) {
        HIPPRIM_NO_UNROLL
        for (u64 place = len + 1 + grid.block * Threads + thread_index(); place < params.room;
             place += grid.blocks * Threads)
            store_index(params.starts, place, len);
    }

    // If the lambda below read these from `params`, clang 19 would forget that they are global.
    struct Arrays {
        const void* items;
        void* output;
        u64 room;
        unsigned words_per_item;
    };

    HIPPRIM_FN static void move_items(const Params& params, const Positions& positions,
                                      TileRange range, unsigned marked, u64 marks_before) {
        const Arrays arrays{params.items, params.output, params.room, params.words_per_item};
        const bool moves_all = params.others_from.items;
        const u64 others_before =
            moves_all ? index_at(params.others_from, 0) + range.first - marks_before : 0;
        with_word(params.word_bytes, [&](auto word) {
            using Word = decltype(word);
            move<Word>(arrays, positions, range.first, 0, marked, marks_before);
            if (moves_all)
                move<Word>(arrays, positions, range.first, marked, range.count - marked,
                           others_before);
        });
    }

    // Moves `count` of the listed items, from `rank` on, to `place` in the output.
    template <class Word>
    HIPPRIM_FN static void move(const Arrays& arrays, const Positions& positions, u64 first,
                                unsigned rank, unsigned count, u64 place) {
        constexpr unsigned batch = sizeof(Word) > 8 ? 4 : 8;
        const unsigned width = arrays.words_per_item;
        const unsigned words = unsigned(clamped_rest<u64>(arrays.room, place, count)) * width;
        const Word* const from = static_cast<const Word*>(arrays.items) + first * width;
        Word* const to = static_cast<Word*>(arrays.output) + place * width;
        unsigned done = thread_index();
        HIPPRIM_NO_UNROLL
        for (; width == 1 && done < words; done += batch * Threads) {
            Word moved[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i)
                moved[i] = load_aligned<Word>(
                    from + positions[rank + lesser(done + i * Threads, words - 1)]);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                if (done + i * Threads < words) store_aligned(to + done + i * Threads, moved[i]);
            }
        }
        HIPPRIM_NO_UNROLL
        for (; done < words; done += Threads)
            to[done] = from[positions[rank + done / width] * width + done % width];
    }

    // In the last tile, the input's end counts as one more mark.
    HIPPRIM_FN static void describe_runs(const Params& params, const Positions& positions,
                                         TileRange range, Tally before) {
        const unsigned marked = positions.total(), ends = marked + (range.count < Shape::tile);
        HIPPRIM_NO_UNROLL
        for (unsigned rank = thread_index(); rank < ends; rank += Threads) {
            const u64 run = before.marks + rank;
            const u64 start = range.first + (rank < marked ? positions[rank] : range.count);
            if (params.has_starts && run < params.room) store_index(params.starts, run, start);
            if (params.lengths.items && run - 1 < params.room)
                store_index(params.lengths, run - 1,
                            start - (rank ? range.first + positions[rank - 1] : before.last));
        }
    }

    HIPPRIM_FN static void number_items(const hipprim_indices& ids, const Positions& positions,
                                        TileRange range, u64 marks_before) {
        HIPPRIM_NO_UNROLL
        for (unsigned position = thread_index(); position < range.count; position += Threads)
            store_index(ids, range.first + position,
                        marks_before + positions.marks_through(position) - 1);
    }
};

HIPPRIM_END
