// The map from x to scale * x + shift.
struct Affine {
    f32 scale;
    f32 shift;
};

// Associative, but not commutative: the earlier map is applied first.
struct Compose {
    HIPPRIM_FN Affine operator()(Affine earlier, Affine later) const {
        return {later.scale * earlier.scale, later.scale * earlier.shift + later.shift};
    }
};
