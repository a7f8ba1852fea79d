// Indices and lengths that lie on the device, and so may be anything.
#pragma once

#include "hipprim/thread/bits.h"

HIPPRIM_BEGIN

// A negative one comes out at 2^63 or more.
HIPPRIM_FN u64 index_at(const hipprim_indices& indices, u64 place) {
    if (indices.bytes == 8) return static_cast<const u64*>(indices.items)[place];
    const u32 index = static_cast<const u32*>(indices.items)[place];
    return indices.is_signed ? u64(i64(i32(index))) : index;
}

// The same as a count or an offset, from 0 to `most`.
HIPPRIM_FN u64 count_at(const hipprim_indices& counts, u64 place, u64 most) {
    const u64 count = index_at(counts, place);
    return counts.is_signed && i64(count) < 0 ? 0 : lesser(count, most);
}

HIPPRIM_FN u64 length_of(const hipprim_length& length) {
    if (!length.count.items) return length.most;
    const u64 count = count_at(length.count, 0, length.most);
    return u64(uniform(u32(count >> 32))) << 32 | uniform(u32(count));
}

HIPPRIM_END
