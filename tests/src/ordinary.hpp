#include <algorithm>
// A header as people write them: a BOM, and a comment in Latin-1 (Zürich).
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif
#define NAMED_BY_A_MACRO <numeric>
#include NAMED_BY_A_MACRO

// hipprim has one of this name too.
template <class To, class From>
HIPPRIM_FN To bit_cast(const From& from) {
    To to;
    __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
    return to;
}

// None of these calls is `const`.
struct SameHalfBits {
    HIPPRIM_FN bool operator()(f16 a, f16 b) { return bit_cast<u16>(a) == bit_cast<u16>(b); }
};

// Its twin keeps data in the seven bytes that are padding here.
struct Stamp {
    u64 time;
    u8 tag;
};

struct ByTime {
    HIPPRIM_FN bool operator()(Stamp& a, Stamp& b) { return bit_cast<Stamp>(a).time < b.time; }
};

struct AddTimes {
    HIPPRIM_FN Stamp operator()(Stamp a, Stamp b) { return {a.time + b.time, b.tag}; }
};

// Wider parameters lose nothing.
struct SameTens {
    HIPPRIM_FN bool operator()(i64 a, f64 b) { return a / 10 == i64(b) / 10; }
};
