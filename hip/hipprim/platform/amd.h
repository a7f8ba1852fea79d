// AMD GPUs, through hipcc. platform.h says what each name means.
#pragma once

#include <hip/hip_runtime.h>

#include "hipprim/platform/common.h"

#define HIPPRIM_FN __device__ inline __attribute__((always_inline))
#define HIPPRIM_UNROLL _Pragma("unroll")
#define HIPPRIM_NO_UNROLL _Pragma("unroll 1")
#define HIPPRIM_LEFT_UNSET

HIPPRIM_BEGIN

// The host pass has no processor, and instantiates no kernel body.
#if defined(__amdgcn_processor__)
constexpr const char* processor = " " __amdgcn_processor__ " ";
#elif defined(__HIP_DEVICE_COMPILE__)
#error "this compiler does not define __amdgcn_processor__, which picks hipprim's kernels"
#else
constexpr const char* processor = " none ";
#endif

constexpr bool contains(const char* text, const char* part) {
    for (; *text; ++text) {
        unsigned same = 0;
        while (part[same] && part[same] == text[same]) ++same;
        if (!part[same]) return true;
    }
    return false;
}

// __AMDGCN_WAVEFRONT_SIZE is wrong in the host pass and gone from ROCm 7.2.
constexpr unsigned wave_size = contains(processor, " gfx1") ? 32 : 64;
using LaneMask = std::conditional_t<wave_size == 64, u64, u32>;

// RDNA compares doubles at a sixteenth of the usual rate, or less.
constexpr bool has_fast_f64 = wave_size == 64;
constexpr bool loses_16_bit_wrap = false;
constexpr bool loads_words_anywhere = true;

HIPPRIM_FN unsigned count_bits(LaneMask mask) { return __builtin_popcountll(mask); }
HIPPRIM_FN unsigned lowest_bit(u32 bits) { return __builtin_ctz(bits); }
HIPPRIM_FN unsigned lowest_bit(u64 bits) { return __builtin_ctzll(bits); }
HIPPRIM_FN unsigned highest_bit(u32 bits) { return 31 - __builtin_clz(bits); }
HIPPRIM_FN unsigned highest_bit(u64 bits) { return 63 - __builtin_clzll(bits); }

HIPPRIM_FN unsigned count_below(LaneMask mask) {
    const unsigned low = __builtin_amdgcn_mbcnt_lo(u32(mask), 0);
    return wave_size == 64 ? __builtin_amdgcn_mbcnt_hi(u32(u64(mask) >> 32), low) : low;
}

HIPPRIM_FN unsigned thread_index() { return __builtin_amdgcn_workitem_id_x(); }
HIPPRIM_FN unsigned block_threads() { return blockDim.x; }
HIPPRIM_FN u32 uniform(u32 word) { return __builtin_amdgcn_readfirstlane(word); }
HIPPRIM_FN unsigned wave_index() { return uniform(thread_index() / wave_size); }

// On RDNA, a fence that covers global memory waits for every load and store, and invalidates L0.
// A fence can name LDS alone from clang 19 on, but vendors' version numbers do not say so reliably.
struct AllMemory {};
struct Lds : AllMemory {
    static constexpr const char* name = "local";
};
template <class Memory>
HIPPRIM_FN auto barrier_for(Memory)
    -> decltype(__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", Memory::name)) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", Memory::name);
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", Memory::name);
}
HIPPRIM_FN void barrier_for(AllMemory) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
HIPPRIM_FN void block_barrier() { barrier_for(Lds()); }

// A wave's LDS accesses run in order, so only the compiler needs holding back.
HIPPRIM_FN void wave_barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

HIPPRIM_FN LaneMask ballot(bool vote) {
#if __has_builtin(__builtin_amdgcn_ballot_w64)
    return LaneMask(__builtin_amdgcn_ballot_w64(vote));
#else
    return LaneMask(__ballot(vote));
#endif
}
HIPPRIM_FN LaneMask lanes_that_agree(u32 word, unsigned bit) {
    u32 own = __builtin_amdgcn_sbfe(word, bit, 1);
    // The vote is then taken on this register, and the bit is not tested a second time.
    asm("" : "+v"(own));
    return ~(ballot(own != 0) ^ LaneMask(u64(own) << 32 | own));
}
HIPPRIM_FN u32 shuffle_word(u32 word, unsigned lane) {
    return __builtin_amdgcn_ds_bpermute(lane * 4, word);
}
HIPPRIM_FN u32 broadcast_word(u32 word, unsigned lane) {
    return __builtin_amdgcn_readlane(word, lane);
}

template <unsigned Step>
HIPPRIM_FN u32 scan_source_word(u32 word) {
    constexpr int row_shift_right = 0x110, all = 0xf;
    if constexpr (Step < 4) {
        return __builtin_amdgcn_update_dpp(0u, word, row_shift_right + (1 << Step), all, all, true);
    } else {
#if defined(__GFX8__) || defined(__GFX9__)
        constexpr int row_broadcast = Step == 4 ? 0x142 : 0x143, rows = Step == 4 ? 0b1010 : 0b1100;
        return __builtin_amdgcn_update_dpp(0u, word, row_broadcast, rows, all, false);
#else
        u32 last_of_other_row = __builtin_amdgcn_permlanex16(word, word, ~0u, ~0u, false, false);
        // Clang 15 would sink it into the branch that uses it, where its source lane is off.
        asm volatile("" : "+v"(last_of_other_row));
        return last_of_other_row;
#endif
    }
}

// In the upper half of each 2 << Step lanes: the word of the lower half's last lane.
template <unsigned Step>
HIPPRIM_FN u32 lower_half_word(u32 word) {
    constexpr int row_shift_right = 0x110, all = 0xf;
    constexpr int quad_pairs = 0b10'10'00'00, quad_second = 0b01'01'01'01,
                  quad_last = 0b11'11'11'11;
    if constexpr (Step < 2) {
        return __builtin_amdgcn_update_dpp(0u, word, Step ? quad_second : quad_pairs, all, all,
                                           true);
    } else if constexpr (Step < 4) {
        // Each group of four gets its own last word, and hands it on to the next one or two.
        const u32 last = __builtin_amdgcn_update_dpp(0u, word, quad_last, all, all, true);
        const u32 next = __builtin_amdgcn_update_dpp(0u, last, row_shift_right + 4, all, all, true);
        if constexpr (Step == 2) return next;
        return __builtin_amdgcn_update_dpp(next, last, row_shift_right + 8, all, 0b1000, false);
    } else {
        return scan_source_word<Step>(word);
    }
}

// New clang deprecates the __hip_atomic builtins, and old clang lacks their successors.
#if __has_builtin(__scoped_atomic_load_n)
#define HIPPRIM_ATOMIC(old_name, name, ...) \
    __scoped_atomic_##name(__VA_ARGS__, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#else
#define HIPPRIM_ATOMIC(old_name, name, ...) \
    __hip_atomic_##old_name(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
#endif

HIPPRIM_FN u64 load_relaxed(const u64* word) { return HIPPRIM_ATOMIC(load, load_n, word); }
HIPPRIM_FN void store_relaxed(u64* word, u64 value) { HIPPRIM_ATOMIC(store, store_n, word, value); }
HIPPRIM_FN u32 fetch_increment(u32* counter) {
    return HIPPRIM_ATOMIC(fetch_add, fetch_add, counter, 1u);
}
template <class Word>
HIPPRIM_FN Word fetch_add(Word* word, Word amount) {
    return HIPPRIM_ATOMIC(fetch_add, fetch_add, word, amount);
}
HIPPRIM_FN u64 fetch_max(u64* word, u64 other) {
    return HIPPRIM_ATOMIC(fetch_max, fetch_max, word, other);
}
HIPPRIM_FN u32 fetch_or(u32* word, u32 bits) {
    return HIPPRIM_ATOMIC(fetch_or, fetch_or, word, bits);
}
HIPPRIM_FN u32 fetch_xor(u32* word, u32 bits) {
    return HIPPRIM_ATOMIC(fetch_xor, fetch_xor, word, bits);
}

// Early gfx908 hangs in a spin loop that never sleeps.
HIPPRIM_FN void pause() { __builtin_amdgcn_s_sleep(1); }

template <class Word>
HIPPRIM_FN void store_contended(Word* to, Word word) {
    *to = word;
}

template <class T>
HIPPRIM_FN T recomputed(T value) {
    asm volatile("" : "+v"(value));
    return value;
}

// A struct would be split into single registers, and moving those waits for their load.
using Quad = u32 __attribute__((ext_vector_type(4)));

template <class T>
HIPPRIM_FN void await_load(T loaded) {
    asm volatile("" : : "v"(loaded));
}

template <class Params>
HIPPRIM_FN const Params& reread(const Params&) {
    auto* arguments = __builtin_amdgcn_kernarg_segment_ptr();
    asm volatile("" : "+s"(arguments));
    return *(const Params*)arguments;
}

template <class Float>
HIPPRIM_FN Float rounded_product(Float a, Float b) {
    Float product = a * b;
    asm("" : "+v"(product));
    return product;
}

HIPPRIM_FN float half_to_float(u16 bits) { return __builtin_bit_cast(_Float16, bits); }
HIPPRIM_FN u16 float_to_half(float value) { return __builtin_bit_cast(u16, _Float16(value)); }

constexpr bool has_bulk_copy = false, may_have_bulk_copy = false;

struct BulkArrival {
    HIPPRIM_FN void expect_senders(unsigned) {}
    HIPPRIM_FN void load(void*, const void*, unsigned) { __builtin_trap(); }
    HIPPRIM_FN void done_sending() {}
    HIPPRIM_FN void wait(unsigned) {}
};

HIPPRIM_FN void bulk_store_fence() {}
HIPPRIM_FN void bulk_store(void*, const void*, unsigned) { __builtin_trap(); }
HIPPRIM_FN void bulk_store_wait() {}

template <class Kernel, unsigned SharedBytes>
HIPPRIM_FN void run_block(const typename Kernel::Params& params,
                          const typename Kernel::Functor& functor, u64 blocks, u32 columns) {
    using Shared = typename Kernel::Shared;
    static_assert(sizeof(Shared) <= SharedBytes, "hipprim-config miscounts this kernel's LDS");
    __shared__ std::aligned_storage_t<sizeof(Shared), alignof(Shared)> shared;
    const u64 block = u64(blockIdx.y) * columns + blockIdx.x;
    if (block < blocks)
        Kernel::run(params, functor, reinterpret_cast<Shared&>(shared), {block, blocks});
}

// Defines a kernel of a code object, in which the runtime finds it by its plain `name`.
#define HIPPRIM_AMD_KERNEL(name, Kernel, shared_bytes)                                           \
    extern "C" __global__ __launch_bounds__(Kernel::max_threads) void name(                      \
        const Kernel::Params params, const Kernel::Functor functor, const ::hipprim::u64 blocks, \
        const ::hipprim::u32 columns) {                                                          \
        ::hipprim::run_block<Kernel, shared_bytes>(params, functor, blocks, columns);            \
    }

// It only gathers those arguments. The CPU's code names no kernel, or the compiler would have it
// register one with HIP when the program starts.
template <class Kernel, unsigned SharedBytes>
int launch(const hipprim_launch& launch) {
    auto params = read_argument<typename Kernel::Params>(launch.params);
    auto functor = FunctorReader<typename Kernel::Functor>::read(launch);
    u64 blocks = launch.blocks;
    GridRows grid(blocks);
    void* arguments[] = {&params, &functor, &blocks, &grid.columns};
    return launch.run_on_amd(&launch, grid.columns, grid.rows, arguments);
}

HIPPRIM_END
