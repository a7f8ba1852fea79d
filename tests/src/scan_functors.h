// The functors that the differential test also gives to rocPRIM.
#pragma once

struct Point {
    i32 x, y;
    u32 tag;
};

struct SameCell {
    HIPPRIM_FN bool operator()(const Point& a, const Point& b) const {
        return a.x == b.x && a.y == b.y;
    }
};

struct Affine {
    u32 scale, shift, steps;
};

struct Compose {
    HIPPRIM_FN Affine operator()(const Affine& first, const Affine& then) const {
        return {first.scale * then.scale, first.shift * then.scale + then.shift,
                first.steps + then.steps};
    }
};
