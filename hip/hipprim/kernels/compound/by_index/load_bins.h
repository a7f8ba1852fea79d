// Loads and checks indices of any width.
#pragma once

#include "hipprim/grid/length.h"
#include "hipprim/kernels/compound/by_index/abi.h"
#include "hipprim/thread/loose_runs.h"

HIPPRIM_BEGIN

template <unsigned Run, unsigned Rows>
struct LoadedBins {
    // A place past a run's end, or an index that is out of range, has the number of bins.
    Array<Array<u32, Run>, Rows> bins;
    // Whether there is no such place.
    bool are_all_real;
};

HIPPRIM_FN void report_index(const hipprim_bin_indices& rows, u64 position) {
    const unsigned unused = 64 - 8 * rows.indices.bytes;
    u64 index = 0;
    const u8* const bytes =
        static_cast<const u8*>(rows.indices.items) + position * rows.indices.bytes;
    HIPPRIM_NO_UNROLL
    for (unsigned i = 0; i < rows.indices.bytes; ++i) index |= u64(bytes[i]) << 8 * i;
    if (rows.indices.is_signed) index = u64(i64(index << unused) >> unused);
    report(rows.faults, {HIPPRIM_BAD_INDEX | (rows.indices.is_signed ? u32(HIPPRIM_SIGNED) : 0),
                         position, index, rows.bins});
}

// Any index that has more than 32 bits gives all ones.
template <unsigned Run, unsigned Rows, class RunAt>
HIPPRIM_FN Array<Array<u32, Run>, Rows> load_narrowed(const hipprim_indices& given, u64 first,
                                                      RunAt run_at) {
    const auto load = [&](auto zero) {
        const auto* const indices = static_cast<const decltype(zero)*>(given.items) + first;
        const auto runs = load_loose_runs<Run, Rows>(indices, starts_word<Run>(indices), run_at);
        Array<Array<u32, Run>, Rows> narrowed;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Run * Rows; ++i)
            narrowed[i / Run][i % Run] = u32(lesser<u64>(runs[i / Run][i % Run], ~0u));
        return narrowed;
    };
    if (given.bytes == 1) return load(u8());
    if (given.bytes == 2) return load(u16());
    if (given.bytes == 4) return load(u32());
    return load(u64());
}

// The runs count from `first`, and are each whole and aligned unless they are single items.
template <unsigned Run, unsigned Rows, class RunAt>
HIPPRIM_FN LoadedBins<Run, Rows> load_bins(const hipprim_bin_indices& rows, u64 first,
                                           RunAt run_at) {
    auto bins = load_narrowed<Run, Rows>(rows.indices, first, run_at);
    // A negative index is a large unsigned one.
    const bool has_sign_bit = rows.indices.is_signed && rows.indices.bytes <= 4;
    const u32 limit =
        has_sign_bit ? lesser(rows.bins, 1u << (8 * rows.indices.bytes - 1)) : rows.bins;
    const auto is_there = [&](unsigned i) { return i % Run < run_at(i / Run).count; };

    // One comparison for all is far cheaper than one for each.
    u32 greatest = 0;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < Run * Rows; ++i)
        greatest = greater(greatest, is_there(i) ? bins[i / Run][i % Run] : ~0u);
    if (greatest >= limit) {
        u32 after_bad = 0;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Run * Rows; ++i) {
            const u32 bin = bins[i / Run][i % Run];
            if (is_there(i) && bin >= limit) after_bad = u32(run_at(i / Run).first + i % Run + 1);
            bins[i / Run][i % Run] = is_there(i) && bin < limit ? bin : rows.bins;
        }
        if (after_bad && rows.faults.claim) report_index(rows, first + after_bad - 1);
    }
    return {bins, greatest < limit};
}

HIPPRIM_END
