// Indices and lengths that lie on the device, and so may be anything.
#pragma once

#include "hipprim/thread/bits.h"
#include "hipprim/thread/faults.h"

HIPPRIM_BEGIN

// Loads the indices at `place(0)`, `place(1)` and so on, all in flight at once. A negative one
// comes out at 2^63 or more.
template <unsigned Count, class Place>
HIPPRIM_FN void load_indices(const hipprim_indices& indices, u64 (&found)[Count], Place place) {
    if (indices.bytes == 8) {
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i)
            found[i] = static_cast<const u64*>(indices.items)[place(i)];
    } else {
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) {
            const u32 index = static_cast<const u32*>(indices.items)[place(i)];
            found[i] = indices.is_signed ? u64(i64(i32(index))) : index;
        }
    }
}

HIPPRIM_FN u64 index_at(const hipprim_indices& indices, u64 place) {
    u64 found[1];
    load_indices(indices, found, [place](unsigned) { return place; });
    return found[0];
}

HIPPRIM_FN void store_index(const hipprim_indices& indices, u64 place, u64 index) {
    void* const items = const_cast<void*>(indices.items);
    if (indices.bytes == 8)
        static_cast<u64*>(items)[place] = index;
    else
        static_cast<u32*>(items)[place] = u32(index);
}

HIPPRIM_FN Fault fault_at(u32 cause, const hipprim_indices& indices, u64 place, u64 limit) {
    return {indices.is_signed ? cause | HIPPRIM_SIGNED : cause, place, index_at(indices, place),
            limit};
}

// An index as a count or an offset, from 0 to `most`.
HIPPRIM_FN u64 as_count(const hipprim_indices& counts, u64 index, u64 most) {
    return counts.is_signed && i64(index) < 0 ? 0 : lesser(index, most);
}

HIPPRIM_FN u64 count_at(const hipprim_indices& counts, u64 place, u64 most) {
    return as_count(counts, index_at(counts, place), most);
}

HIPPRIM_FN u64 uniform_u64(u64 number) {
    return u64(uniform(u32(number >> 32))) << 32 | uniform(u32(number));
}

HIPPRIM_FN u64 length_of(const hipprim_length& length) {
    if (!length.count.items) return length.most;
    return uniform_u64(count_at(length.count, 0, length.most));
}

HIPPRIM_END
