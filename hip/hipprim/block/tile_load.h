// Loads the pieces of a tile in two steps, between which a block can do other work.
#pragma once

#include "hipprim/block/pieces.h"

HIPPRIM_BEGIN

// One array's load. Where there are no bulk copies, the words wait in the threads' registers.
template <class Tile, class T, unsigned Alignment>
class ArrayLoad {
    static constexpr unsigned size = sizeof(T), granule = Tile::granule, threads = Tile::threads;
    static constexpr unsigned turns =
        has_bulk_copy ? 1 : (Tile::loaded * size / 16 - 1) / threads + 1;

public:
    // `lead` is the one that the pieces are described with.
    HIPPRIM_FN ArrayLoad(const void* array, u64 len, unsigned lead)
        : array(static_cast<const T*>(array)),
          len(len),
          head(lesser<u64>(-lead % granule, len)),
          whole_len(is_aligned(this->array + head, 16) ? (len - head) / granule * granule : 0) {}

    HIPPRIM_FN void start(T* tile, const Pieces<Tile>& pieces, BulkArrival& arrival) {
        if constexpr (has_bulk_copy) {
            if (const unsigned piece = thread_index(); piece < pieces.most) {
                const Slots whole = whole_slots(pieces, piece);
                if (whole.end > whole.begin) {
                    arrival.load(tile + whole.begin, array + (pieces.sources[piece] + whole.begin),
                                 (whole.end - whole.begin) * size);
                }
            }
        } else {
            // Threads stride over all the pieces as one.
            const char* const first_word = reinterpret_cast<const char*>(array + head);
            for (u32& bits : wanted) bits = 0;
            HIPPRIM_UNROLL
            for (unsigned turn = 0; turn < turns; ++turn) {
                const unsigned byte = (turn * threads + thread_index()) * 16, slot = byte / size;
                const u64 offset = (pieces.sources[pieces.piece_at(slot)] - head) * size + byte;
                const bool is_wanted =
                    (slot < pieces.slots[pieces.most]) & (offset < whole_len * size);
                if (is_wanted) words[turn] = *reinterpret_cast<const Quad*>(first_word + offset);
                wanted[turn / 32] |= u32(is_wanted) << turn % 32;
            }
        }
    }

    HIPPRIM_FN void finish(T* tile, const Pieces<Tile>& pieces) const {
        if constexpr (!has_bulk_copy) {
            HIPPRIM_UNROLL
            for (unsigned turn = 0; turn < turns; ++turn) {
                // A load that only some paths wait for would make the next `start` wait for each.
                await_load(words[turn]);
                if (wanted[turn / 32] >> turn % 32 & 1)
                    reinterpret_cast<Quad*>(tile)[turn * threads + thread_index()] = words[turn];
            }
        }
        if (whole_len != len) load_leftovers(tile, pieces);
    }

private:
    struct Slots {
        unsigned begin, end;
    };

    // The part of a widened piece that lies within the array's whole words.
    HIPPRIM_FN Slots whole_slots(const Pieces<Tile>& pieces, unsigned piece) const {
        const unsigned slot = pieces.slots[piece], widened = pieces.slots[piece + 1] - slot;
        const u64 from = pieces.sources[piece] + slot - head;
        const unsigned skipped = i64(from) < 0 ? lesser(granule, widened) : 0;
        const u64 whole = clamped_rest<u64>(whole_len, from + skipped, widened - skipped);
        return {slot + skipped, slot + skipped + unsigned(whole)};
    }

    // Items in the partial words at the array's ends, or all of them if it is out of step with the
    // tile. Each wave takes its own pieces.
    HIPPRIM_FN void load_leftovers(T* tile, const Pieces<Tile>& pieces) const {
        constexpr unsigned sharing = Tile::max_pieces == 1 ? threads : wave_size;
        HIPPRIM_NO_UNROLL
        for (unsigned piece = thread_index() / sharing; piece < pieces.most;
             piece += threads / sharing) {
            const Slots whole = whole_slots(pieces, piece);
            const unsigned first = pieces.firsts[piece], end = first + pieces.count(piece);
            const u64 source = pieces.sources[piece];
            const unsigned before = clamped_rest(lesser(whole.begin, end), first, end);
            const unsigned left = before + clamped_rest(end, greater(whole.end, first), end);
            HIPPRIM_NO_UNROLL
            for (unsigned i = thread_index() % sharing; i < left; i += sharing) {
                const unsigned slot = i < before ? first + i : end - (left - i);
                tile[slot] = load_words<T, Alignment>(array, source + slot);
            }
        }
    }

    const T* array;
    u64 len, head, whole_len;
    Quad words[turns] HIPPRIM_LEFT_UNSET;
    // A flag for each would take two scalar registers.
    u32 wanted[(turns + 31) / 32] HIPPRIM_LEFT_UNSET;
};

// What a block keeps in shared memory for each tile that is on its way.
template <class Tile>
struct Arrival {
    Pieces<Tile> pieces;
    BulkArrival bulk;

    // Once per block, before the first load.
    HIPPRIM_FN void initialize() {
        if (thread_index() == 0) bulk.expect_senders(pieces.most);
    }
};

// Null `values` are not loaded.
template <class Tile>
class TileLoad {
    using Key = typename Tile::Key;
    using Value = std::conditional_t<Tile::has_values, typename Tile::Value, u32>;

public:
    HIPPRIM_FN TileLoad(const void* keys, const void* values, u64 len)
        : lead(Tile::lead_of(keys, values)),
          has_values(Tile::has_values && values),
          keys(keys, len, lead),
          values(values, len, lead) {}

    // A barrier must lie between the pieces' description and this.
    HIPPRIM_FN void start(Tile& tile, Arrival<Tile>& arrival) {
        keys.start(tile.keys, arrival.pieces, arrival.bulk);
        if constexpr (Tile::has_values) {
            if (has_values) values.start(tile.values, arrival.pieces, arrival.bulk);
        }
        if (thread_index() < arrival.pieces.most) arrival.bulk.done_sending();
    }

    // No thread may still be reading `tile`, and none may read it before a barrier.
    HIPPRIM_FN void finish(Tile& tile, Arrival<Tile>& arrival, unsigned phase) const {
        keys.finish(tile.keys, arrival.pieces);
        if constexpr (Tile::has_values) {
            if (has_values) values.finish(tile.values, arrival.pieces);
        }
        arrival.bulk.wait(phase);
    }

    const unsigned lead;

private:
    const bool has_values;
    ArrayLoad<Tile, Key, alignof(Key)> keys;
    ArrayLoad<Tile, Value, 1> values;
};

HIPPRIM_END
