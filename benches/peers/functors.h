// Compiled into our kernels and into the peers' alike.
#pragma once

struct TwoFields {
    u64 major;
    u64 minor;
};

struct ByBoth {
    HIPPRIM_FN bool operator()(const TwoFields& a, const TwoFields& b) const {
        return a.major != b.major ? a.major < b.major : a.minor > b.minor;
    }
};
