// Reports bad data to the stream's next wait.
#pragma once

#include "hipprim/platform/platform.h"

HIPPRIM_BEGIN

// hip/abi.h says what the numbers mean for each cause.
struct Fault {
    u32 cause;
    u64 position, value, limit;
};

// The first thread to claim the record writes it. The claim lies in device memory, because atomics
// on the host's need PCIe atomics, which some machines lack. Each word carries a mark beside its 32
// bits, so the host needs no fence to tell a whole record from a part.
HIPPRIM_FN void report(const hipprim_faults& faults, const Fault& fault) {
    if (load_relaxed(faults.claim) || fetch_add(faults.claim, u64(1))) return;
    const u32 parts[HIPPRIM_FAULT_WORDS] = {faults.site,         fault.cause,
                                            u32(fault.position), u32(fault.position >> 32),
                                            u32(fault.value),    u32(fault.value >> 32),
                                            u32(fault.limit),    u32(fault.limit >> 32)};
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < HIPPRIM_FAULT_WORDS; ++i)
        store_contended(faults.words + i, u64(1) << 32 | parts[i]);
}

HIPPRIM_END
