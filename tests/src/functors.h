#include <array>  // a system header, which the build must keep out of our namespace

#include "ordinary.hpp"
#include "scan_functors.h"

// A variable on the device must not make the program need HIP in order to start.
#ifdef __HIP__
__constant__
#else
constexpr
#endif
    u32 scrambler = 2246822519u;

// `<`, or with a seed, one of the ways in which a comparator can contradict itself.
struct Moody {
    u32 seed;

    HIPPRIM_FN bool operator()(u32 a, u32 b) const {
        if (seed == 0) return a < b;
        if (seed < 3) return seed == 1;
        if (seed == 3) return bit_cast<f32>(a) < bit_cast<f32>(b);
        if (seed == 4) return a % 10 <= b % 10;
        if (seed == 5) return (a % 3 + 1) % 3 == b % 3;
        if (seed == 6) return a % 1024 && b % 1024 && a < b;
        if (seed == 7) return (a * 2654435761u ^ b) * scrambler >> 31;
        return ((a * 2654435761u) ^ (b * seed) ^ hipprim::thread_index()) * 2246822519u >> 31;
    }
};

struct NearPivot {
    i32 pivot;

    HIPPRIM_FN bool operator()(const Point& a, const Point& b) const {
        const i64 from_a = i64(a.x) - pivot, from_b = i64(b.x) - pivot;
        const i64 near_a = from_a < 0 ? -from_a : from_a, near_b = from_b < 0 ? -from_b : from_b;
        return near_a != near_b ? near_a < near_b : a.y > b.y;
    }
};

// 512 of them fill more than any LDS.
struct Slab {
    u32 words[128];
};

struct ByLastWord {
    Moody less;

    HIPPRIM_FN bool operator()(const Slab& a, const Slab& b) const {
        return less(a.words[127], b.words[127]);
    }
};

// Not symmetric, so it shows which operand is the earlier.
struct Within {
    f32 rise;

    HIPPRIM_FN bool operator()(f32 earlier, f32 later) const { return later - earlier <= rise; }
};

// Values and their sums are kept within 1 to 2^30, so anything else is padding or garbage.
struct SumUnlessPoison {
    HIPPRIM_FN u32 operator()(u32 a, u32 b) const {
        if (a - 1 >= 1u << 30 || b - 1 >= 1u << 30) *static_cast<volatile u32*>(nullptr) = 0;
        return a + b;
    }
};

struct WideSum {
    template <class T>
    HIPPRIM_FN T operator()(T a, T b) const {
        return a + b;
    }
};

// Converting a Walk takes a PipelineState that far on the device, by steps and in one go.
struct Walk {
    u32 stages, first, then;
};

struct WalkEnds {
    u32 stepped[3], advanced[3];

    WalkEnds() = default;
    HIPPRIM_FN explicit WalkEnds(const Walk& walk) {
        switch (walk.stages) {
            case 0: go<0>(walk); break;
            case 1: go<1>(walk); break;
            case 2: go<2>(walk); break;
            case 3: go<3>(walk); break;
            default: go<7>(walk);
        }
    }

    template <unsigned Stages>
    HIPPRIM_FN void go(const Walk& walk) {
        hipprim::PipelineState<Stages> slow, fast;
        for (u32 i = 0; i < walk.first + walk.then; ++i) slow.step();
        fast.advance(walk.first);
        fast.advance(walk.then);
        stepped[0] = slow.index, stepped[1] = slow.phase, stepped[2] = u32(slow.count);
        advanced[0] = fast.index, advanced[1] = fast.phase, advanced[2] = u32(fast.count);
    }
};

struct KeepLater {
    HIPPRIM_FN WalkEnds operator()(const WalkEnds&, const WalkEnds& later) const { return later; }
};

// A map, a zip and a predicate, whose results are all converted.
struct Square {
    HIPPRIM_FN i32 operator()(i32 a) const { return a * a; }
    HIPPRIM_FN i32 operator()(i32 a, u8& b) { return a * a + b; }
};

struct Lookup {
    HIPPRIM_FN Affine operator()(u32 place, hipprim::Table<Affine> steps) const {
        return steps[place];
    }
};
