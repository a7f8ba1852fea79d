// A tile of keys and values in shared memory, and the row of it that each thread holds in
// registers.
#pragma once

#include "hipprim/block/seams.h"
#include "hipprim/thread/orders.h"

HIPPRIM_BEGIN

// `Value` is Nothing, u32 or u64: values are only moved, so their size is all that matters.
template <class KeyType, class ValueType, unsigned Threads, unsigned Items, unsigned MaxPieces>
struct SharedTile {
    using Key = KeyType;
    using Value = ValueType;
    static constexpr unsigned threads = Threads, items = Items, max_pieces = MaxPieces;
    static constexpr bool has_values = !std::is_empty_v<Value>;
    static constexpr unsigned row_registers = Items * (registers_of<Key> + registers_of<Value>);

    // The fewest items whose keys and values both fill whole 16-byte words.
    static constexpr unsigned granule =
        16 / (has_values ? power_of_two_factor<sizeof(Value), widest_word<Key>> : widest_word<Key>);

    // Pieces are loaded in whole granules, and a merge reads up to a row past the end of one.
    static constexpr unsigned loaded = Threads * Items + 2 * MaxPieces * granule;
    static constexpr unsigned capacity = loaded + Items;

    alignas(alignof(Key) > 16 ? alignof(Key) : 16) Key keys[capacity];
    alignas(16) Value values[has_values ? capacity : 1];
    Seams<Threads> seams;

    // An odd number of items spreads the rows over the banks.
    struct Row {
        Array<Key, Items> keys;
        Array<Value, Items> values;
    };

    HIPPRIM_FN void put(const Row& row, unsigned first_slot = 0) {
        const unsigned first = first_slot + thread_index() * Items;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            store_aligned(&keys[first + i], row.keys[i]);
            if constexpr (has_values) values[first + i] = row.values[i];
        }
    }

    // The same for a row that starts anywhere, of which only `count` items are real.
    HIPPRIM_FN void put_some(const Row& row, unsigned first, unsigned count) {
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            if (i >= count) continue;
            store_aligned(&keys[first + i], row.keys[i]);
            if constexpr (has_values) values[first + i] = row.values[i];
        }
    }

    // A merge counts in bytes of keys, which spares it a multiplication for each item.
    HIPPRIM_FN Key key_at_byte(unsigned byte) const {
        return load_aligned<Key>(reinterpret_cast<const char*>(keys) + byte);
    }

    HIPPRIM_FN Value value_at_key_byte(unsigned byte) const {
        constexpr unsigned common = power_of_two_factor<sizeof(Key), sizeof(Value)>;
        byte = byte / unsigned(sizeof(Key) / common) * unsigned(sizeof(Value) / common);
        return load_aligned<Value>(reinterpret_cast<const char*>(values) + byte);
    }

    // The items by which `array` starts past a 16-byte word. Keeping a tile that many slots further
    // on lets a view move in whole words too.
    HIPPRIM_FN static unsigned lead_of(const void* keys, const void* values) {
        if constexpr (has_values && sizeof(Value) < widest_word<Key>)
            return uintptr_t(values) % 16 / sizeof(Value);
        else
            return 16 % sizeof(Key) ? 0 : uintptr_t(keys) % 16 / sizeof(Key);
    }
};

template <class Less, class Key, unsigned Items>
HIPPRIM_FN void flip_keys(Array<Key, Items>& keys, const u64 (&flip)[2]) {
    if ((flip[0] | flip[1]) == 0) return;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Items; ++i) keys[i] = flipped<Less>(keys[i], flip);
}

HIPPRIM_END
