// A row's first `k` keys all lie in the `k` groups whose own best keys come first. So one pass at
// memory speed leaves two short sorts, whatever the keys are.
#pragma once

#include "hipprim/grid/map.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/sort/top_k/abi.h"
#include "hipprim/thread/orders.h"
#include "hipprim/wave/lanes.h"

HIPPRIM_BEGIN

HIPPRIM_FN u64 quotient(u64 number, u64 divisor) {
    return (number | divisor) >> 32 ? number / divisor : u32(number) / u32(divisor);
}

template <class Key, class Less>
struct BestOfGroups : Untiled {
    using Params = hipprim_groups_params;
    using Functor = Less;
    static constexpr unsigned batch = sizeof(Key) <= 8 ? 8 : 1;

    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared&, GridPosition grid) {
        const u64 len = length_of(params.length),
                  thread = grid.block * max_threads + thread_index();
        if (thread == 0) *params.lengths = lengths(params, len);
        const unsigned lanes = 1 << params.lane_shift, lane = lane_index() & (lanes - 1);
        const u64 group = thread >> params.lane_shift, row = quotient(group, params.groups_per_row);
        const u64 first =
            row * params.row_len + ((group - row * params.groups_per_row) << params.group_shift);
        const u32 count = u32(clamped_rest(lesser(len, (row + 1) * params.row_len), first,
                                           u64(1) << params.group_shift));
        const Key* const keys = static_cast<const Key*>(params.keys) + first;

        Key best{};
        if (count) best = flipped<Less>(keys[0], params.flip);
        const auto consider = [&](const Key& key) {
            best = choose(bool(less(key, best)), key, best);
        };
        HIPPRIM_NO_UNROLL
        for (u32 done = lane; done < count; done += batch * lanes) {
            Key loaded[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i)
                loaded[i] = keys[lesser(done + i * lanes, count - 1)];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) consider(flipped<Less>(loaded[i], params.flip));
        }
        for (unsigned other = 1; other < lanes; other *= 2) {
            const Key theirs = shuffle(best, lane_index() ^ other);
            if (count) consider(theirs);
        }
        if (count && lane == 0)
            static_cast<Key*>(params.bests)[group] = flipped<Less>(best, params.flip);
    }

    // A last row with fewer than `k` groups keeps all its keys.
    HIPPRIM_FN static hipprim_top_lengths lengths(const Params& params, u64 len) {
        const u64 rows = quotient(len, params.row_len), rest = len - rows * params.row_len;
        const u64 groups = (rest + (u64(1) << params.group_shift) - 1) >> params.group_shift,
                  whole = params.k << params.group_shift;
        return {rows * params.groups_per_row + groups, rows * params.k + lesser(groups, params.k),
                rows * whole + lesser(rest, whole)};
    }
};

// Lets one thread copy a key of any type.
HIPPRIM_FN void copy_item(void* to, u64 place, const void* from, u64 index, unsigned word_bytes,
                          unsigned words) {
    with_word(word_bytes, [&](auto zero) {
        using Word = decltype(zero);
        for (unsigned i = 0; i < words; ++i)
            static_cast<Word*>(to)[place * words + i] =
                static_cast<const Word*>(from)[index * words + i];
    });
}

struct GatherGroups : Untiled {
    using Params = hipprim_groups_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const u64 place = grid.block * max_threads + thread_index(), len = length_of(params.length);
        if (place >= params.lengths->candidates) return;
        const u64 slot = place >> params.group_shift, row = quotient(slot, params.k);
        const u64 in_row = (index_at(params.chosen, slot) << params.group_shift) +
                           (place - (slot << params.group_shift));
        const void* from = params.keys;
        u64 index = row * params.row_len + in_row;
        // A row's last group may be short. It is filled up with the worst chosen group's best key,
        // which then has `k` keys before it.
        if (in_row >= params.row_len || index >= len) {
            const u64 first_group = row * params.groups_per_row;
            from = params.bests,
            index = first_group + index_at(params.ranked, first_group + params.k - 1);
        }
        copy_item(params.candidates, place, from, index, params.word_bytes, params.words_per_item);
    }
};

// A thread for each place in the output.
struct TakeFirst : Untiled {
    using Params = hipprim_take_first_params;

    HIPPRIM_FN static void run(const Params& params, Nothing, Shared&, GridPosition grid) {
        const Segments segments(params.segments, length_of(params.length));
        const u64 place = grid.block * max_threads + thread_index();
        const u64 segment = quotient(place, params.k), rank = place - segment * params.k;
        if (segment >= params.segments.count.most) return;
        const u64 begin = segments.position(lesser(segment, segments.count)),
                  end = segments.position(lesser(segment + 1, segments.count));
        if (begin + rank >= end) return store_index(params.indices_out, place, ~u64(0));
        const u64 first = segments.start + begin;
        const auto ranked = [&](u64 which) {
            return lesser(index_at(params.ranked, first + which), end - begin - 1);
        };
        u64 index = ranked(rank), in_row = index, row_start = first;
        if (params.chosen.items) {
            // A comparator that contradicts itself may rank a filler among the first. Following the
            // ranks on from there leads to a real key that no other place gets.
            row_start = segment * params.input_row_len;
            const u64 real =
                clamped_rest(length_of(params.input_length), row_start, params.input_row_len);
            while ((in_row = place_in_row(params, segment, index)) >= real) index = ranked(index);
        }
        if (params.keys_out)
            copy_item(params.keys_out, place, params.keys, row_start + in_row, params.word_bytes,
                      params.words_per_item);
        store_index(params.indices_out, place, in_row);
    }

    HIPPRIM_FN static u64 place_in_row(const Params& params, u64 row, u64 candidate) {
        const u64 slot = candidate >> params.group_shift;
        return candidate +
               ((index_at(params.chosen, row * params.k + slot) - slot) << params.group_shift);
    }
};

HIPPRIM_END
