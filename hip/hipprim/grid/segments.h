// Where segments begin and end. Boundary `j` lies between segments `j - 1` and `j`. Bad offsets
// are reported elsewhere, but kernels may still meet them. So each is clamped, and none is trusted
// to follow the one before.
#pragma once

#include "hipprim/grid/length.h"

HIPPRIM_BEGIN

class Segments {
public:
    HIPPRIM_FN Segments(const hipprim_segments& given, u64 all_items)
        : given(given), len(all_items) {
        if (given.offsets.items) {
            count = length_of(given.count);
            const u64 end = uniform_u64(count_at(given.offsets, count, all_items));
            start = uniform_u64(count_at(given.offsets, 0, end));
            len = end - start;
        } else if (given.row_len) {
            count = (len + given.row_len - 1) / given.row_len;
        }
    }

    HIPPRIM_FN bool are_one() const { return !given.offsets.items && !given.row_len; }

    // Those of `boundary(0)`, `boundary(1)` and so on, as they were given or as rows would have
    // them.
    template <unsigned Count, class Boundary>
    HIPPRIM_FN void offsets(u64 (&found)[Count], Boundary boundary) const {
        if (given.offsets.items) return load_indices(given.offsets, found, boundary);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) found[i] = boundary(i) * given.row_len;
    }

    // The same as positions, which are clamped. Like all positions here, they count from `start`.
    template <unsigned Count, class Boundary>
    HIPPRIM_FN void positions(u64 (&found)[Count], Boundary boundary) const {
        if (given.offsets.items) load_indices(given.offsets, found, boundary);
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) {
            if (given.offsets.items)
                found[i] = position_of(found[i]);
            else
                found[i] = boundary(i) == count ? len : boundary(i) * given.row_len;
        }
    }

    HIPPRIM_FN u64 position(u64 boundary) const {
        u64 found[1];
        positions(found, [boundary](unsigned) { return boundary; });
        return found[0];
    }

    HIPPRIM_FN u64 position_of(u64 offset) const {
        return greater(as_count(given.offsets, offset, start + len), start) - start;
    }

    // The same as `position`, for segments that have offsets.
    HIPPRIM_FN u64 offset_position(u64 boundary) const {
        return position_of(index_at(given.offsets, boundary));
    }

    // How many boundaries lie before a position. Even among unsorted offsets, a binary search never
    // gives less for a later one.
    HIPPRIM_FN u64 search_boundaries(u64 first) const {
        if (!given.offsets.items) return boundaries_before(0, first);
        u64 before = 0;
        for (u64 step = u64(1) << highest_bit(count + 1); step; step /= 2) {
            const u64 last = before + step - 1;
            if ((position(lesser(last, count)) < first) & (last <= count)) before += step;
        }
        return before;
    }

    // How many boundaries lie before a tile, which starts at `first`.
    HIPPRIM_FN u64 boundaries_before(u64 tile, u64 first) const {
        if (given.offsets.items) return given.before_tile[tile];
        if (first > len) return count + 1;
        return given.row_len ? (first + given.row_len - 1) / given.row_len : first > 0;
    }

    const hipprim_segments& given;
    u64 count = 1;
    // The items from the first boundary to the last.
    u64 start = 0, len;
};

HIPPRIM_END
