// Checks a caller's offsets. A few extra blocks do it, in the launch that goes before the kernel
// which uses them.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/grid/length.h"

HIPPRIM_BEGIN

// If the offset before is itself out of range, that one is the fault.
HIPPRIM_FN bool is_bad_offset(u64 offset, u64 before, u64 array_len) {
    return (offset > array_len) | ((offset < before) & (before <= array_len));
}

HIPPRIM_FN void report_offset(const hipprim_faults& faults, const hipprim_indices& offsets,
                              u64 place, u64 array_len) {
    const bool falls = index_at(offsets, place) <= array_len;
    report(faults, fault_at(falls ? HIPPRIM_OFFSET_FALLS : HIPPRIM_OFFSET_OUT_OF_RANGE, offsets,
                            place, falls ? index_at(offsets, place - 1) : array_len));
}

// For a kernel that has loaded both ends of a segment anyway.
HIPPRIM_FN void check_segment(const hipprim_faults& faults, const hipprim_indices& offsets,
                              u64 segment, const u64 (&ends)[2], u64 array_len) {
    const bool starts_badly = segment == 0 && ends[0] > array_len;
    if (starts_badly || is_bad_offset(ends[1], ends[0], array_len))
        report_offset(faults, offsets, segment + !starts_badly, array_len);
}

struct OffsetsCheck {
    static constexpr unsigned threads = HIPPRIM_UNTILED_THREADS, batch = HIPPRIM_CHECK_BATCH;

    using Shared = BlockAny<threads>;

    // Called by each of the checking blocks.
    HIPPRIM_FN static void run(const hipprim_segments& segments, const hipprim_offsets_check& check,
                               u32 block, Shared& any) {
        constexpr u64 none = ~u64(0);
        const u64 last = segments.count.most, stride = u64(check.blocks) * threads * batch;
        u64 first_bad = none;
        HIPPRIM_NO_UNROLL
        for (u64 own = u64(block) * threads * batch + thread_index(); own <= last; own += stride) {
            const auto place = [&](unsigned i) { return lesser(own + i * threads, last); };
            u64 offsets[batch], before[batch];
            load_indices(segments.offsets, offsets, place);
            load_indices(segments.offsets, before,
                         [&](unsigned i) { return greater<u64>(place(i), 1) - 1; });
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                if (is_bad_offset(offsets[i], before[i], check.array_len))
                    first_bad = lesser(first_bad, place(i));
            }
        }
        if (first_bad != none)
            report_offset(check.faults, segments.offsets, first_bad, check.array_len);

        const bool verdict = any(first_bad != none);
        if (check.verdicts.count && thread_index() == 0) check.verdicts.bytes[block] = verdict;
    }
};

// For a kernel that works in place, and must then leave its data alone. A whole wave calls it.
HIPPRIM_FN bool has_bad_offsets(const hipprim_verdicts& verdicts) {
    u64 found = 0;
    for (unsigned word = lane_index(); word < verdicts.count / 8; word += wave_size)
        found |= reinterpret_cast<const u64*>(verdicts.bytes)[word];
    return verdicts.count && ballot(found != 0);
}

HIPPRIM_END
