// Compares strings by their bytes. Offsets may be nonsense, so each is clamped.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/columns/abi.h"

HIPPRIM_BEGIN

HIPPRIM_FN bool is_valid(const hipprim_validity& validity, u64 row) {
    const u64 bit = validity.first + row;
    return !validity.bits || (validity.bits[bit / 8] >> bit % 8 & 1);
}

struct String {
    const u8* bytes;
    u64 len;

    // A merge pass that is about to be undone can leave stale rows among the keys.
    HIPPRIM_FN String(const hipprim_strings& strings, u64 row) {
        row = lesser(row, strings.rows - 1);
        const u64 end = count_at(strings.offsets, row + 1, strings.bytes_len),
                  begin = count_at(strings.offsets, row, end);
        bytes = strings.bytes + begin;
        len = is_valid(strings.validity, row) ? end - begin : 0;
    }

    // The first byte highest, and zeros past the end.
    HIPPRIM_FN u64 prefix() const {
        u64 prefix = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < 8; ++i) prefix = prefix << 8 | (i < len ? bytes[i] : 0);
        return prefix;
    }
};

// Below 0 if `a` goes first, and 0 if they are equal. Both must have the same bytes before `from`.
HIPPRIM_FN int compare(const String& a, const String& b, u64 from) {
    HIPPRIM_NO_UNROLL
    for (u64 i = from; i < lesser(a.len, b.len); ++i) {
        if (a.bytes[i] != b.bytes[i]) return a.bytes[i] - b.bytes[i];
    }
    return (a.len > b.len) - (a.len < b.len);
}

// To the merge sort it is like a user's comparator, which sees only real keys.
struct StringOrder {
    hipprim_strings strings;

    HIPPRIM_FN bool operator()(const hipprim_string_key& a, const hipprim_string_key& b) const {
        int sign = a.prefix < b.prefix ? -1 : 1;
        if (a.prefix == b.prefix) sign = compare(String(strings, a.row), String(strings, b.row), 8);
        return (strings.is_descending ? -sign : sign) < 0;
    }
};

HIPPRIM_END
