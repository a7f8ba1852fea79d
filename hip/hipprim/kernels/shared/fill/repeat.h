// Fills memory with an item of any size, in aligned 16-byte words wherever it starts.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/kernels/shared/fill/abi.h"

HIPPRIM_BEGIN

template <class Shape>
struct Repeat : Shape {
    using Params = hipprim_repeat_params;

    // A block's stretch is a whole number of strides, and a stride a whole number of items, so all
    // the words that a thread writes are the same.
    HIPPRIM_FN static void run(const Params& params, Nothing, Nothing&, GridPosition grid) {
        u8* const output = static_cast<u8*>(params.output);
        const u64 thread = grid.block * Shape::max_threads + thread_index(),
                  column = thread % params.stride;
        const unsigned to_word = -uintptr_t(output) % 16;
        const Word16 word = word_at(params, (to_word + column * 16) % params.item_bytes);

        const u64 bytes = clamped_rest(length_of(params.length) * params.array_item_bytes,
                                       params.bytes_before, params.bytes);
        const u64 lead = lesser<u64>(to_word, bytes), words = (bytes - lead) / 16,
                  tail = lead + words * 16;
        if (thread < lead) output[thread] = byte_at(params, thread % params.item_bytes);
        if (tail + thread < bytes)
            output[tail + thread] = byte_at(params, (tail + thread) % params.item_bytes);
        u64 index = (thread - column) * Shape::turns + column;
        HIPPRIM_UNROLL
        for (unsigned turn = 0; turn < Shape::turns; ++turn, index += params.stride) {
            if (index < words) reinterpret_cast<Word16*>(output + lead)[index] = word;
        }
    }

    HIPPRIM_FN static u8 byte_at(const Params& params, u32 offset) {
        if (params.item_in_memory) return static_cast<const u8*>(params.item_in_memory)[offset];
        return carried_byte(params, offset);
    }

    HIPPRIM_FN static u8 carried_byte(const Params& params, u32 offset) {
        return u8(params.item[offset / 4] >> offset % 4 * 8);
    }

    // The branch lies outside the loop, so that all its loads are in flight at once.
    HIPPRIM_FN static Word16 word_at(const Params& params, u32 offset) {
        const auto assemble = [&](auto byte) {
            Word16 word{};
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < 16; ++i) {
                word.parts[i / 4] |= u32(byte(offset)) << i % 4 * 8;
                if (++offset == params.item_bytes) offset = 0;
            }
            return word;
        };
        if (const u8* const item = static_cast<const u8*>(params.item_in_memory))
            return assemble([item](u32 at) { return item[at]; });
        return assemble([&](u32 at) { return carried_byte(params, at); });
    }
};

HIPPRIM_END
