// The second step of gathering strings. A block has an equal share of the output, and a thread puts
// each word of it together from the strings that reach into it.
#pragma once

#include "hipprim/grid/shares.h"
#include "hipprim/kernels/compound/take/abi.h"

HIPPRIM_BEGIN

template <unsigned Threads, unsigned Words>
struct CopyStrings {
    using Params = hipprim_take_strings_params;
    using Functor = Nothing;
    static constexpr unsigned max_threads = Threads, data_registers = 16, word = 16;
    // One word is left for a share that starts within a word.
    static constexpr unsigned size = (Threads * Words - 1) * word,
                              most_strings = size / HIPPRIM_ROW_WEIGHT + 2;

    struct Shared {
        Share<HIPPRIM_ROW_WEIGHT, Threads> share;
        // For each string: added to a place in the share, this gives the place of that byte in the
        // source.
        u64 shifts[most_strings];
        u32 ends[most_strings];
    };

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared& shared, GridPosition grid) {
        const u64 rows = length_of(params.taken.length);
        if (rows == 0) return;
        shared.share.find(params.offsets_out, rows, params.room, grid.block, size);
        const u64 first_string = shared.share.first_segment(), first = shared.share.first_item();
        const int count = int(shared.share.items(size));
        if (count == 0) return;
        const unsigned strings = unsigned(shared.share.last_segment() - first_string) + 1;
        HIPPRIM_NO_UNROLL
        for (unsigned own = thread_index(); own < strings; own += Threads) {
            u64 ends[2];
            load_indices(params.offsets_out, ends,
                         [&](unsigned end) { return first_string + own + end; });
            const u64 row = index_at(params.taken.rows, first_string + own);
            shared.ends[own] = u32(clamped_rest<u64>(ends[1], first, count));
            if (ends[0] < ends[1])
                shared.shifts[own] = index_at(params.offsets, row) - (ends[0] - first);
        }
        block_barrier();

        u8* const output = params.bytes_out + first;
        HIPPRIM_NO_UNROLL
        for (int at = int(thread_index() * word - reinterpret_cast<uintptr_t>(output) % word);
             at < count; at += Threads * word) {
            const int begin = greater(at, 0), end = lesser<int>(at + word, count);
            const u128 bytes = assemble(params, shared, strings, at, begin, end);
            if (end - begin == word) {
                store_aligned(output + at, bytes);
                continue;
            }
            HIPPRIM_NO_UNROLL
            for (int place = begin; place < end; ++place)
                output[place] = u8(bytes >> 8 * (place - at));
        }
    }

    // The word at `at`, of which the bytes from `begin` to `end` are wanted.
    HIPPRIM_FN static u128 assemble(const Params& params, const Shared& shared, unsigned strings,
                                    int at, int begin, int end) {
        unsigned string = 0;
        HIPPRIM_NO_UNROLL
        for (unsigned step = 1u << highest_bit(strings); step; step /= 2) {
            if (int(shared.ends[lesser(string + step, strings) - 1]) <= begin) string += step;
        }
        Array<u32, 4> bytes{};
        HIPPRIM_NO_UNROLL
        for (; begin < end; ++string) {
            const int string_end = int(shared.ends[string]);
            if (string_end <= begin) continue;
            // Each string overwrites the rest of the word.
            const Array<u32, 4> window = load_window(params, shared.shifts[string] + at);
            HIPPRIM_UNROLL
            for (int i = 0; i < 4; ++i) {
                const u32 kept =
                    u32((u64(1) << lesser(greater(8 * (begin - at) - 32 * i, 0), 32)) - 1);
                bytes[i] = (bytes[i] & kept) | (window[i] & ~kept);
            }
            begin = string_end;
        }
        return bit_cast<u128>(bytes);
    }

    // The word of the source from `place` on. What lies outside the source is not read.
    HIPPRIM_FN static Array<u32, 4> load_window(const Params& params, u64 place) {
        Array<u32, 4> window{};
        if (i64(place) < 4 || place + word + 4 > params.bytes_len) {
            u128 bytes = 0;
            HIPPRIM_NO_UNROLL
            for (unsigned i = word; i-- > 0;)
                bytes = bytes << 8 | (place + i < params.bytes_len ? params.bytes[place + i] : 0);
            return bit_cast<Array<u32, 4>>(bytes);
        }
        const u8* const from = params.bytes + place;
        if constexpr (loads_words_anywhere) {
            __builtin_memcpy(&window, from, word);
        } else {
            const unsigned skipped = reinterpret_cast<uintptr_t>(from) % 4;
            const auto words = load_aligned<Array<u32, 5>>(from - skipped);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < 4; ++i)
                window[i] = u32((u64(words[i + 1]) << 32 | words[i]) >> 8 * skipped);
        }
        return window;
    }
};

HIPPRIM_END
