// Compares indices by the keys that they point to, for a user's keys that are too large to move
// about.
#pragma once

#include "hipprim/kernels/sort/merging/abi.h"
#include "hipprim/thread/bits.h"

HIPPRIM_BEGIN

template <class RawKey, class UserLess>
struct IndirectOrder {
    UserLess less;
    hipprim_key_table table;

    static IndirectOrder read(const hipprim_launch& launch) {
        return {UserLess::read(launch), read_argument<hipprim_key_table>(launch.extra)};
    }

    HIPPRIM_FN bool operator()(u64 a, u64 b) const {
        auto* const keys = static_cast<typename RawKey::Item*>(const_cast<void*>(table.keys));
        // A pass that is about to be undone can leave stale indices among the samples.
        return bool(less.functor(keys[lesser(a, table.len - 1)], keys[lesser(b, table.len - 1)]));
    }
};

HIPPRIM_END
