// Where segments begin and end. Bad offsets are reported elsewhere, but kernels may still meet
// them. So each is clamped, and none is trusted to follow the one before.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/wave/search.h"

HIPPRIM_BEGIN

// Neighbouring items of the input.
struct Stretch {
    u64 first, count;
};

HIPPRIM_FN u64 quotient(u64 number, u64 divisor) {
    return (number | divisor) >> 32 ? number / divisor : u32(number) / u32(divisor);
}

// In these, `len` is the input's length, at which every segment is cut short.
HIPPRIM_FN Stretch row_at(const hipprim_segments& rows, u64 row, u64 len) {
    return {row * rows.row_stride, clamped_rest(len, row * rows.row_stride, rows.row_len)};
}

HIPPRIM_FN Stretch between_offsets(const hipprim_indices& offsets, const u64 (&ends)[2], u64 len) {
    const u64 end = as_count(offsets, ends[1], len), first = as_count(offsets, ends[0], end);
    return {first, end - first};
}

HIPPRIM_FN Stretch segment_at(const hipprim_segments& segments, u64 segment, u64 len) {
    if (!segments.offsets.items) return row_at(segments, segment, len);
    u64 ends[2];
    load_indices(segments.offsets, ends, [segment](unsigned end) { return segment + end; });
    return between_offsets(segments.offsets, ends, len);
}

// The last segment that starts at or before `position`, or else the first. There must be one.
// Called by a whole wave.
HIPPRIM_FN u64 segment_around(const hipprim_segments& segments, u64 position, u64 len) {
    if (!segments.offsets.items) return quotient(position, segments.row_stride);
    return wave_search(segments.count.most - 1, f32(position) / f32(len + 1), [&](u64 segment) {
        return index_at(segments.offsets, segment + 1) <= position;
    });
}

// One of the tiles into which each row is cut.
struct RowTile {
    u32 row = 0, index;

    HIPPRIM_FN RowTile(u32 tile, u32 tiles_per_row) : index(tile) {
        if (tile >= tiles_per_row) row = tile / tiles_per_row, index -= row * tiles_per_row;
    }
};

// The items from the first offset to the last, or all if there are none. Boundary `j` lies between
// segments `j - 1` and `j`, and positions count from `start`.
class Offsets {
public:
    HIPPRIM_FN Offsets(const hipprim_segments& segments, u64 all_items)
        : given(segments.offsets), len(all_items) {
        if (!given.items) return;
        count = length_of(segments.count);
        const u64 end = uniform_u64(count_at(given, count, all_items));
        start = uniform_u64(count_at(given, 0, end));
        len = end - start;
    }

    HIPPRIM_FN u64 position(u64 boundary) const {
        return greater(count_at(given, boundary, start + len), start) - start;
    }

    // How many boundaries lie before a tile's first position. Those at the input's end concern no
    // tile, and there may be millions. Called by a whole wave.
    HIPPRIM_FN u64 boundaries_before_tile(u64 first) const {
        first = lesser(first, len);
        return wave_search(count + 1, f32(first) / f32(len + 1),
                           [&](u64 boundary) { return position(boundary) < first; });
    }

    // How many boundaries lie before each of some positions. Even among unsorted offsets, a binary
    // search never gives less for a later one.
    template <unsigned Some>
    HIPPRIM_FN Array<u64, Some> boundaries_before(const Array<u64, Some>& positions) const {
        Array<u64, Some> before{};
        for (u64 step = u64(1) << highest_bit(count + 1); step; step /= 2) {
            u64 found[Some];
            load_indices(given, found,
                         [&](unsigned i) { return lesser(before[i] + step - 1, count); });
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Some; ++i) {
                const u64 at = greater(as_count(given, found[i], start + len), start) - start;
                if (at < positions[i] && before[i] + step - 1 <= count) before[i] += step;
            }
        }
        return before;
    }

    const hipprim_indices& given;
    u64 count = 1, start = 0, len;
};

HIPPRIM_END
