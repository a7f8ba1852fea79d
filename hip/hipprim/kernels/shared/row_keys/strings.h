// Compares strings by their bytes. The sort goes on after a bad offset is reported, so each is
// clamped.
#pragma once

#include "hipprim/grid/offsets_check.h"
#include "hipprim/kernels/shared/row_keys/abi.h"

HIPPRIM_BEGIN

HIPPRIM_FN bool is_valid(const hipprim_validity& validity, u64 row) {
    const u64 bit = validity.first + row;
    return !validity.bits || (validity.bits[bit / 8] >> bit % 8 & 1);
}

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
        if (a.prefix == b.prefix) sign = compare(String(strings, a.row), String(strings, b.row), 8);
        return (strings.is_descending ? -sign : sign) < 0;
    }
};

HIPPRIM_END
