// Merges two sorted arrays by merge-path. If they are not sorted, the output still has each of
// their items once.
#pragma once

#include "hipprim/block/merge_row.h"
#include "hipprim/block/tile_store.h"
#include "hipprim/grid/map.h"
#include "hipprim/kernels/search/merge/two_pieces.h"

HIPPRIM_BEGIN

// A thread for each tile, and one more.
template <class Key, class Less>
struct SplitTwo : Untiled {
    using Params = hipprim_merge_two_params;
    using Functor = Less;

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared&, GridPosition grid) {
        const u64 tile = grid.block * max_threads + thread_index();
        if (tile > params.tiles) return;
        const Key* const a = static_cast<const Key*>(params.keys.a);
        const Key* const b = static_cast<const Key*>(params.keys.b);
        const u64 a_len = length_of(params.a_length), b_len = length_of(params.b_length);
        const u64 len = lesser(length_of(params.length), a_len + b_len);
        const u64 diagonal = lesser(tile * params.tile_len, len), most = lesser(diagonal, a_len);
        u64 from_a = diagonal - lesser(diagonal, b_len);
        for (u64 step = u64(1) << highest_bit((most - from_a) | 1); step; step /= 2) {
            const u64 next = from_a + step;
            if (next <= most &&
                lies_before(a[next - 1], b[diagonal - next], true, params.flip, less))
                from_a = next;
        }
        params.splits[tile] = {from_a, diagonal - from_a};
    }
};

template <class Key, class Less, unsigned Threads, unsigned Items>
struct MergeTwo {
    using Params = hipprim_merge_two_params;
    using Functor = Less;
    using Tile = SharedTile<Key, Nothing, Threads, Items, 1>;
    static constexpr unsigned max_threads = Threads, data_registers = Tile::row_registers;

    // Where a thread's row came from, which is all that the values need.
    struct Origins {
        u32 is_from_b, from_b_before;
    };

    struct Shared {
        Tile tile;
        Origins origins[Threads];
    };

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared& shared,
                               GridPosition grid) {
        const TwoPieces pieces(params, u32(grid.block));
        if (pieces.count == 0) return;
        typename Tile::Row row;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i)
            row.keys[i] = *pieces.source<Key>(
                params.keys, lesser(i * Threads + thread_index(), pieces.count - 1));
        flip_keys<Less>(row.keys, params.flip);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i)
            store_aligned(&shared.tile.keys[i * Threads + thread_index()], row.keys[i]);
        block_barrier();

        const Run a{0, pieces.a_count}, b{a.count, pieces.count - a.count};
        const MergeShare share{a, b, thread_index() * Items, Threads / 2 - 1};
        u32 is_from_b = 0;
        const Taken taken = merge_row(shared.tile, share, less, row, [&](unsigned i, bool from_b) {
            is_from_b |= u32(from_b) << i;
        });
        shared.origins[thread_index()] = {
            is_from_b, u32(taken.end / sizeof(Key)) - b.first - count_bits(is_from_b)};
        shared.tile.seams.record(taken);
        block_barrier();
        if (!shared.tile.seams.all_meet()) {
            join_row(shared.tile, share, row);
            shared.origins[thread_index()] = {~0u << clamped_rest(a.count, share.diagonal, Items),
                                              clamped_rest(share.diagonal, a.count, b.count)};
            block_barrier();
        }

        flip_keys<Less>(row.keys, params.flip);
        store_tile(shared.tile, row, params.keys.output, nullptr, {}, pieces.first, pieces.count);
        if (params.values.words_per_item)
            with_word(params.values.word_bytes, [&](auto word) {
                move_values<decltype(word)>(params.values, pieces, shared);
            });
    }

    template <class Word>
    HIPPRIM_FN static void move_values(const hipprim_merged_array& values, const TwoPieces& pieces,
                                       const Shared& shared) {
        constexpr unsigned batch = 4;
        const unsigned width = values.words_per_item, words = pieces.count * width;
        Word* const to = static_cast<Word*>(values.output) + pieces.first * width;
        HIPPRIM_NO_UNROLL
        for (unsigned done = thread_index(); done < words; done += batch * Threads) {
            Word moved[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                const unsigned word = lesser(done + i * Threads, words - 1),
                               item = width == 1 ? word : word / width;
                const Origins origins = shared.origins[item / Items];
                const u32 bit = 1u << item % Items;
                const unsigned from_b =
                    origins.from_b_before + count_bits(origins.is_from_b & (bit - 1));
                const unsigned slot =
                    origins.is_from_b & bit ? pieces.a_count + from_b : item - from_b;
                moved[i] = load_aligned<Word>(pieces.source<Word>(values, slot, width) +
                                              (word - item * width));
            }
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                if (done + i * Threads < words) store_aligned(to + done + i * Threads, moved[i]);
            }
        }
    }
};

// Merges keys that are too large for a tile. Each tile is then one item, so its split says where it
// comes from.
template <class Shape>
struct Interleave : Shape {
    using Params = hipprim_merge_two_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        const u64 end = lesser<u64>((grid.block + 1) * Shape::tile, params.tiles);
        for (u64 item = grid.block * Shape::tile + wave_index(); item < end;
             item += Shape::max_threads / wave_size) {
            const TwoPieces pieces(params, u32(item));
            if (pieces.count == 0) return;
            move(params.keys, pieces);
            move(params.values, pieces);
        }
    }

    HIPPRIM_FN static void move(const hipprim_merged_array& array, const TwoPieces& pieces) {
        with_word(array.word_bytes, [&](auto zero) {
            using Word = decltype(zero);
            const unsigned width = array.words_per_item;
            for (unsigned word = lane_index(); word < width; word += wave_size)
                static_cast<Word*>(array.output)[pieces.first * width + word] =
                    pieces.source<Word>(array, 0, width)[word];
        });
    }
};

HIPPRIM_END
