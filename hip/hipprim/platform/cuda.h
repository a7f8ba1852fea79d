// NVIDIA GPUs, through nvcc. platform.h says what each name means.
#pragma once

#include <cuda_runtime.h>

#include <atomic>

#include "hipprim/platform/common.h"

#define HIPPRIM_FN __device__ __forceinline__
#define HIPPRIM_UNROLL _Pragma("unroll")
#define HIPPRIM_NO_UNROLL _Pragma("unroll 1")
#define HIPPRIM_LEFT_UNSET

// HIPPRIM_AMD_SHAPED makes the card a witness for AMD's code: it gets AMD's loads and stores, room
// for as few blocks as 64 KiB allows, and no overlapped launches.
#if defined(HIPPRIM_AMD_SHAPED)
#define HIPPRIM_IS_AMD_SHAPED true
#else
#define HIPPRIM_IS_AMD_SHAPED false
#endif

// Instructions that came with sm_90. Older GPUs never reach the ones that do more than wait.
#if __CUDA_ARCH__ >= 900 && !HIPPRIM_IS_AMD_SHAPED
#define HIPPRIM_SM90(...) asm volatile(__VA_ARGS__ : "memory")
#else
#define HIPPRIM_SM90(...)
#endif

// On sm_120 a copy to the cluster's memory is a slow call that takes gigabytes of stack. Every
// compiler that knows sm_120 has the block's own form.
#if __CUDA_ARCH__ >= 1000 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define HIPPRIM_OWN_SHARED "shared::cta"
#else
#define HIPPRIM_OWN_SHARED "shared::cluster"
#endif

HIPPRIM_BEGIN

constexpr unsigned wave_size = 32;
using LaneMask = u32;
constexpr bool has_fast_f64 = true;
constexpr bool loses_16_bit_wrap = true;
constexpr bool loads_words_anywhere = false;

HIPPRIM_FN unsigned count_bits(LaneMask mask) { return __popc(mask); }
HIPPRIM_FN unsigned lowest_bit(u32 bits) { return __ffs(bits) - 1; }
HIPPRIM_FN unsigned lowest_bit(u64 bits) { return __ffsll(bits) - 1; }
HIPPRIM_FN unsigned highest_bit(u32 bits) { return 31 - __clz(bits); }
HIPPRIM_FN unsigned highest_bit(u64 bits) { return 63 - __clzll(bits); }

HIPPRIM_FN unsigned count_below(LaneMask mask) {
    return __popc(mask & ((1u << threadIdx.x % wave_size) - 1));
}

HIPPRIM_FN unsigned thread_index() { return threadIdx.x; }
HIPPRIM_FN unsigned block_threads() { return blockDim.x; }
HIPPRIM_FN u32 uniform(u32 word) { return word; }
HIPPRIM_FN unsigned wave_index() { return threadIdx.x / wave_size; }

HIPPRIM_FN void block_barrier() { __syncthreads(); }
HIPPRIM_FN void wave_barrier() { __syncwarp(); }

HIPPRIM_FN LaneMask ballot(bool vote) { return __ballot_sync(~0u, vote); }
// One predicate serves both the vote and its complement.
HIPPRIM_FN LaneMask lanes_that_agree(u32 word, unsigned bit) {
    LaneMask lanes;
    asm volatile(
        "{ .reg .pred is_set;"
        "setp.ne.u32 is_set, %1, 0;"
        "vote.ballot.sync.b32 %0, is_set, 0xffffffff;"
        "@!is_set not.b32 %0, %0; }"
        : "=r"(lanes)
        : "r"(word & 1u << bit));
    return lanes;
}
HIPPRIM_FN u32 shuffle_word(u32 word, unsigned lane) { return __shfl_sync(~0u, word, lane); }
HIPPRIM_FN u32 broadcast_word(u32 word, unsigned lane) { return shuffle_word(word, lane); }

template <unsigned Step>
HIPPRIM_FN u32 scan_source_word(u32 word) {
    if constexpr (Step < 4)
        return __shfl_up_sync(~0u, word, 1 << Step);
    else
        return shuffle_word(word, 15);
}

template <unsigned Step>
HIPPRIM_FN u32 lower_half_word(u32 word) {
    return __shfl_sync(~0u, word, (1 << Step) - 1, 2 << Step);
}

HIPPRIM_FN u64 load_relaxed(const u64* word) {
    u64 value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}
HIPPRIM_FN void store_relaxed(u64* word, u64 value) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(word), "l"(value) : "memory");
}
HIPPRIM_FN u32 fetch_increment(u32* counter) { return atomicAdd(counter, 1u); }
HIPPRIM_FN u32 fetch_add(u32* word, u32 amount) { return atomicAdd(word, amount); }
HIPPRIM_FN u64 fetch_add(u64* word, u64 amount) {
    return atomicAdd(reinterpret_cast<unsigned long long*>(word), amount);
}
HIPPRIM_FN u64 fetch_max(u64* word, u64 other) {
    return atomicMax(reinterpret_cast<unsigned long long*>(word), other);
}
HIPPRIM_FN u32 fetch_or(u32* word, u32 bits) { return atomicOr(word, bits); }
HIPPRIM_FN u32 fetch_xor(u32* word, u32 bits) { return atomicXor(word, bits); }
HIPPRIM_FN void pause() { __nanosleep(20); }

template <class Word>
HIPPRIM_FN void store_contended(Word* to, Word word) {
    *to = word;
}

template <class T>
HIPPRIM_FN T recomputed(T value) {
    if constexpr (sizeof(T) == 4) asm volatile("" : "+r"(value));
    return value;
}

using Quad = uint4;

template <class T>
HIPPRIM_FN void await_load(T) {}

template <class Params>
HIPPRIM_FN const Params& reread(const Params& params) {
    return params;
}

HIPPRIM_FN f32 rounded_product(f32 a, f32 b) { return __fmul_rn(a, b); }
HIPPRIM_FN f64 rounded_product(f64 a, f64 b) { return __dmul_rn(a, b); }

HIPPRIM_FN float half_to_float(u16 bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}
HIPPRIM_FN u16 float_to_half(float value) {
    u16 bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

constexpr bool may_have_bulk_copy = !HIPPRIM_IS_AMD_SHAPED;
#if __CUDA_ARCH__ >= 900
constexpr bool has_bulk_copy = may_have_bulk_copy;
#else
constexpr bool has_bulk_copy = false;
#endif

HIPPRIM_FN u32 shared_address(const void* pointer) {
    return u32(__cvta_generic_to_shared(pointer));
}

class BulkArrival {
public:
    HIPPRIM_FN void expect_senders(unsigned senders) {
        HIPPRIM_SM90("mbarrier.init.shared::cta.b64 [%0], %1; fence.proxy.async.shared::cta;"
                     :
                     : "r"(address()), "r"(senders));
    }

    HIPPRIM_FN void load(void* to, const void* from, unsigned bytes) {
        HIPPRIM_SM90(
            "mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%3], %2;"
            "cp.async.bulk." HIPPRIM_OWN_SHARED
            ".global.mbarrier::complete_tx::bytes"
            " [%0], [%1], %2, [%3];"
            :
            : "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(address()));
    }

    HIPPRIM_FN void done_sending() {
        HIPPRIM_SM90("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(address()));
    }

    HIPPRIM_FN void wait(unsigned phase) {
        HIPPRIM_SM90(
            "{ .reg .pred arrived;"
            "again: mbarrier.try_wait.parity.shared::cta.b64 arrived, [%0], %1;"
            "@!arrived bra again; }"
            :
            : "r"(address()), "r"(phase));
    }

private:
    HIPPRIM_FN u32 address() const { return shared_address(&barrier); }

    u64 barrier;
};

HIPPRIM_FN void bulk_store_fence() { HIPPRIM_SM90("fence.proxy.async.shared::cta;" : :); }

HIPPRIM_FN void bulk_store(void* to, const void* from, unsigned bytes) {
    HIPPRIM_SM90("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                 :
                 : "l"(to), "r"(shared_address(from)), "r"(bytes));
}

HIPPRIM_FN void bulk_store_wait() {
    HIPPRIM_SM90("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" : :);
}

// The shared memory of a multiprocessor, and what it keeps of that for each block.
constexpr unsigned shared_capacity = 228 << 10, shared_reserved = 1024;

// What a launch asks for. Shaped like AMD, that is just enough to keep one more block out.
template <class Shared>
constexpr unsigned shared_bytes_of() {
    constexpr unsigned bytes = std::is_empty_v<Shared> ? 0 : sizeof(Shared);
    if constexpr (HIPPRIM_IS_AMD_SHAPED && bytes > 2048) {
        static_assert(bytes <= 64 << 10);
        return shared_capacity / ((64 << 10) / ((bytes + 511) / 512 * 512) + 1) - shared_reserved +
               128;
    }
    return bytes;
}

// As many blocks as shared memory admits, unless their registers would then have to spill.
template <class Kernel>
constexpr unsigned resident_blocks() {
    constexpr unsigned by_shared =
        shared_capacity / (shared_bytes_of<typename Kernel::Shared>() + shared_reserved);
    constexpr unsigned by_registers =
        65536 / Kernel::max_threads / ((Kernel::data_registers + 31) / 8 * 8);
    constexpr unsigned by_threads = Kernel::max_threads < 64 ? 16 : 1024 / Kernel::max_threads;
    constexpr unsigned fewer = by_shared < by_registers ? by_shared : by_registers;
    return fewer == 0 ? 1 : fewer < by_threads ? fewer : by_threads;
}

template <class Kernel>
constexpr unsigned resident_blocks_v = resident_blocks<Kernel>();

template <class Kernel>
__global__ __launch_bounds__(Kernel::max_threads, resident_blocks_v<Kernel>) void kernel_entry(
    const typename Kernel::Params params, const typename Kernel::Functor functor,
    const u64 blocks) {
    extern __shared__ __align__(128) unsigned char shared[];
    // A kernel is let in while the one before it drains, and waits here for its results.
    HIPPRIM_SM90("griddepcontrol.wait; griddepcontrol.launch_dependents;" : :);
    const u64 block = u64(blockIdx.y) * gridDim.x + blockIdx.x;
    using Shared = typename Kernel::Shared;
    if (block < blocks)
        Kernel::run(params, functor, *reinterpret_cast<Shared*>(shared), {block, blocks});
}

// Raises a kernel's limit on shared memory, once a device, and says whether it may start early.
template <class Kernel>
cudaError_t prepare(bool& starts_early) {
    enum : u8 { unprepared, starts_late, overlaps };
    static std::atomic<u8> states[64];
    int device = 0;
    if (cudaError_t status = cudaGetDevice(&device)) return status;
    u8 state = device < 64 ? states[device].load() : u8(unprepared);
    if (state == unprepared) {
        constexpr auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
        constexpr int bytes = shared_bytes_of<typename Kernel::Shared>();
        const auto entry = kernel_entry<Kernel>;
        cudaFuncAttributes attributes;
        if (cudaError_t status = cudaFuncGetAttributes(&attributes, entry)) return status;
        if (cudaError_t status = cudaFuncSetAttribute(entry, limit, bytes)) return status;
        state = attributes.ptxVersion >= 90 && !HIPPRIM_IS_AMD_SHAPED ? overlaps : starts_late;
        if (device < 64) states[device] = state;
    }
    starts_early = state == overlaps;
    return cudaSuccess;
}

template <class Kernel, unsigned SharedBytes>
int launch(const hipprim_launch& launch) {
    using Shared = typename Kernel::Shared;
    static_assert(sizeof(Shared) <= SharedBytes,
                  "hipprim-config miscounts this kernel's shared memory");
    bool starts_early = false;
    cudaError_t status = prepare<Kernel>(starts_early);
    if (status == cudaSuccess) {
        cudaLaunchAttribute overlap{};
        overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        overlap.val.programmaticStreamSerializationAllowed = 1;
        const GridRows grid(launch.blocks);
        const cudaLaunchConfig_t config{dim3(grid.columns, grid.rows),
                                        dim3(launch.threads),
                                        shared_bytes_of<Shared>(),
                                        cudaStream_t(launch.stream),
                                        &overlap,
                                        starts_early};
        status = cudaLaunchKernelEx(
            &config, kernel_entry<Kernel>, read_argument<typename Kernel::Params>(launch.params),
            FunctorReader<typename Kernel::Functor>::read(launch), launch.blocks);
    }
    if (status != cudaSuccess) (void)cudaGetLastError();
    return status;
}

HIPPRIM_END
