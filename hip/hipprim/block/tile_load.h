// Loads a sort's tile from one or several pieces of the input, in the background where it can.
#pragma once

#include "hipprim/block/sort_tile.h"
#include "hipprim/thread/operators.h"
#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

// Lives in shared memory. Each piece is widened to whole granules, so that an aligned array moves
// in 16-byte words wherever the piece starts.
template <class Tile>
class TileLoader {
    static constexpr unsigned pieces = Tile::max_pieces, granule = Tile::granule;

public:
    // Once per block, before the first `start`.
    HIPPRIM_FN void initialize() {
        if (thread_index() == 0) arrival.expect_senders(pieces);
    }

    // Called by the first wave, each lane with its piece. Pieces are cut short at `room` items in
    // all, which only a comparator that contradicts itself makes them exceed.
    HIPPRIM_FN void describe(u64 from, unsigned count, unsigned room) {
        const unsigned lane = lane_index();
        const unsigned earlier = wave_scan<pieces>(count, lane, Sum()) - count;
        count = clamped_rest(room, earlier, count);
        const unsigned lead = unsigned(from % granule);
        const unsigned widened = count ? (lead + count + granule - 1) / granule * granule : 0;
        const unsigned end_slot = wave_scan<pieces>(widened, lane, Sum());
        if (lane == 0) slots[0] = counts_before[0] = 0;
        if (lane < pieces) {
            sources[lane] = from - lead - (end_slot - widened);
            firsts[lane] = end_slot - widened + lead;
            slots[lane + 1] = end_slot;
            counts_before[lane + 1] = lesser(earlier, room) + count;
        }
    }

    HIPPRIM_FN void start(Tile& tile, const hipprim_sort_io& io) {
        block_barrier();
        load<alignof(typename Tile::Key)>(tile.keys, io.keys_in, io.len);
        if constexpr (Tile::has_values) {
            if (io.values_in) load<1>(tile.values, io.values_in, io.len);
        }
        if (thread_index() < pieces) arrival.done_sending();
    }

    HIPPRIM_FN void finish(unsigned phase) {
        arrival.wait(phase);
        block_barrier();
    }

    HIPPRIM_FN unsigned first_slot(unsigned piece) const { return firsts[piece]; }
    HIPPRIM_FN unsigned count_before(unsigned piece) const { return counts_before[piece]; }

private:
    template <unsigned Alignment, class T>
    HIPPRIM_FN void load(T* tile, const void* array, u64 len) {
        if (!is_aligned(array, 16)) return load_items<Alignment>(tile, array);
        const T* const input = static_cast<const T*>(array);
        // Widening must not pass the array's end, so its last, partial granule goes item by item.
        const u64 whole_len = len / granule * granule;
        if constexpr (!has_bulk_copy) load_whole_words(tile, input, whole_len);
        if (const unsigned piece = thread_index(); piece < pieces) {
            const unsigned slot = slots[piece], widened = slots[piece + 1] - slot;
            const u64 from = sources[piece] + slot;
            const unsigned whole = unsigned(clamped_rest<u64>(whole_len, from, widened));
            if (has_bulk_copy && whole) arrival.load(tile + slot, input + from, whole * sizeof(T));
            HIPPRIM_NO_UNROLL
            for (unsigned i = whole; i < widened && from + i < len; ++i)
                tile[slot + i] = input[from + i];
        }
    }

    HIPPRIM_FN unsigned piece_at(unsigned slot) const {
        unsigned piece = 0;
        HIPPRIM_UNROLL
        for (unsigned step = pieces / 2; step; step /= 2)
            piece += slots[piece + step] <= slot ? step : 0;
        return piece;
    }

    // Threads stride over all the pieces as one, and issue every load before they wait for any.
    template <class T>
    HIPPRIM_FN void load_whole_words(T* tile, const T* input, u64 whole_len) {
        constexpr unsigned size = sizeof(T), turns = (Tile::items * size + 15) / 16;
        const char* const bytes = reinterpret_cast<const char*>(input);
        const unsigned words = slots[pieces] * size / 16;
        HIPPRIM_NO_UNROLL
        for (unsigned first = thread_index(); first < words; first += turns * Tile::threads) {
            Word16 loaded[turns];
            bool wanted[turns];
            HIPPRIM_UNROLL
            for (unsigned turn = 0; turn < turns; ++turn) {
                const unsigned word = first + turn * Tile::threads;
                const u64 byte = sources[piece_at(word * 16 / size)] * size + word * 16;
                wanted[turn] = (word < words) & (byte < whole_len * size);
                if (wanted[turn]) loaded[turn] = load_aligned<Word16>(bytes + byte);
            }
            HIPPRIM_UNROLL
            for (unsigned turn = 0; turn < turns; ++turn) {
                if (wanted[turn])
                    reinterpret_cast<Word16*>(tile)[first + turn * Tile::threads] = loaded[turn];
            }
        }
    }

    template <unsigned Alignment, class T>
    HIPPRIM_FN void load_items(T* tile, const void* array) {
        HIPPRIM_NO_UNROLL
        for (unsigned piece = 0; piece < pieces; ++piece) {
            const unsigned end = firsts[piece] + counts_before[piece + 1] - counts_before[piece];
            HIPPRIM_NO_UNROLL
            for (unsigned slot = firsts[piece] + thread_index(); slot < end;
                 slot += Tile::threads) {
                tile[slot] = load_words<T, Alignment>(array, sources[piece] + slot);
            }
        }
    }

    // Added to a slot, each gives its index in the input. It may have wrapped below zero.
    u64 sources[pieces];
    unsigned slots[pieces + 1];
    unsigned firsts[pieces];
    unsigned counts_before[pieces + 1];
    BulkArrival arrival;
};

HIPPRIM_END
