#ifdef __HIP__
#define OUTLINED HIPPRIM_FN
#else
#define OUTLINED __attribute__((noinline))
#endif

// Not inlined on the host, so that the linker would get the chance to mix it up with its namesake.
struct Order {
    HIPPRIM_FN bool operator()(u32 a, u32 b) const { return before(a, b); }
    OUTLINED static bool before(u32 a, u32 b) { return a > b; }
};
