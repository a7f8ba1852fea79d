// Compares strings by their bytes. The sort goes on after a bad offset is reported, so each is
// clamped.
#pragma once

#include "hipprim/grid/offsets_check.h"
#include "hipprim/kernels/shared/row_keys/fields.h"

HIPPRIM_BEGIN

// With nulls settled here, the sort's kernels have no bitmap to hold in scalar registers.
HIPPRIM_FN u64 row_unless_null(const hipprim_strings& strings, u64 row) {
    return is_valid(strings.validity, row) ? row : strings.rows;
}

// Arrow wants good offsets for null rows too.
HIPPRIM_FN void check_row(const hipprim_strings& strings, u64 row, const hipprim_faults& faults) {
    u64 bounds[2];
    load_indices(strings.offsets, bounds, [row](unsigned i) { return row + i; });
    const bool begins_badly = bounds[0] > strings.bytes_len;
    if (begins_badly || is_bad_offset(bounds[1], bounds[0], strings.bytes_len))
        report_offset(faults, strings.offsets, row + !begins_badly, strings.bytes_len);
}

struct String {
    const u8* bytes;
    u64 len;

    // A row past the last is empty. It stands for a null, or is left by a pass that will be undone.
    HIPPRIM_FN String(const hipprim_strings& strings, u64 row) {
        // Tested once for a whole merge, these would spill its scalar registers.
        const hipprim_indices offsets{strings.offsets.items, recomputed(strings.offsets.bytes),
                                      recomputed(strings.offsets.is_signed)};
        u64 bounds[2];
        load_indices(offsets, bounds, [&](unsigned i) { return row < strings.rows ? row + i : 0; });
        const u64 end = as_count(offsets, bounds[1], strings.bytes_len),
                  begin = as_count(offsets, bounds[0], end);
        bytes = strings.bytes + begin;
        len = end - begin;
    }

    // Eight bytes with the first one highest, and zeros past the end.
    HIPPRIM_FN u64 word_at(const hipprim_strings& strings, u64 from) const {
        const unsigned real = unsigned(clamped_rest<u64>(len, from, 8));
        if (real == 0) return 0;
        const u8* const start = bytes + from;
        const unsigned lead = reinterpret_cast<uintptr_t>(start) % 8;
        const u64 place = start - strings.bytes;
        u64 word = 0;
        // Two aligned loads do, except at the ends of the array.
        if (place >= lead && place - lead + 16 <= strings.bytes_len) {
            const auto pair = load_aligned<Halves, 8>(start - lead);
            word = reversed_bytes(pair.low >> 8 * lead | pair.high << 1 << (63 - 8 * lead));
        } else {
            HIPPRIM_NO_UNROLL
            for (unsigned i = 0; i < real; ++i) word |= u64(start[i]) << (56 - 8 * i);
        }
        return word & ~u64(0) << (64 - 8 * real);
    }
};

// The length of the strings' common prefix, up to `most`. It is known to reach `from`.
HIPPRIM_FN u64 equal_bytes(const hipprim_strings& strings, const String& a, const String& b,
                           u64 from, u64 most) {
    most = lesser(most, lesser(a.len, b.len));
    HIPPRIM_NO_UNROLL
    for (; from < most; from += 8) {
        if (const u64 difference = a.word_at(strings, from) ^ b.word_at(strings, from))
            return lesser(from + 7 - highest_bit(difference) / 8, most);
    }
    return most;
}

HIPPRIM_FN bool do_strings_differ(const hipprim_strings& strings, u64 row, u64 other_row) {
    const String a(strings, row), b(strings, other_row);
    return a.len != b.len || equal_bytes(strings, a, b, 0, a.len) != a.len;
}

// Below 0 if `a` goes first, and 0 if they are equal. Both must have the same bytes before `from`.
HIPPRIM_FN int compare(const String& a, const String& b, u64 from) {
    int sign = 0;
    HIPPRIM_NO_UNROLL
    for (u64 i = from; (sign == 0) & (i < lesser(a.len, b.len)); ++i)
        sign = a.bytes[i] - b.bytes[i];
    return sign ? sign : (a.len > b.len) - (a.len < b.len);
}

// Kernels treat it like a user's comparator, so it sees only real keys.
struct StringOrder {
    hipprim_strings strings;

    HIPPRIM_FN bool operator()(const hipprim_string_key& a, const hipprim_string_key& b) const {
        int sign = a.prefix < b.prefix ? -1 : 1;
        if (a.prefix == b.prefix)
            sign = compare(String(strings, a.row), String(strings, b.row), 8 + strings.known_equal);
        return (strings.is_descending ? -sign : sign) < 0;
    }
};

HIPPRIM_END
