// The CPU as an AMD GPU whose threads are coroutines. platform.h says what each name means.
// Tests reach the other GPUs' code paths with -DHIPPRIM_HOST_WAVE32 and -DHIPPRIM_HOST_BULK_COPIES.
#pragma once

#include "hipprim/platform/common.h"

#define HIPPRIM_FN inline
#define HIPPRIM_UNROLL
#define HIPPRIM_NO_UNROLL
#define HIPPRIM_LEFT_UNSET = {}

HIPPRIM_BEGIN

#if defined(HIPPRIM_HOST_WAVE32)
constexpr unsigned wave_size = 32;
#else
constexpr unsigned wave_size = 64;
#endif
using LaneMask = std::conditional_t<wave_size == 64, u64, u32>;
constexpr bool has_fast_f64 = wave_size == 64;
constexpr bool loses_16_bit_wrap = false;
constexpr bool loads_words_anywhere = false;

inline unsigned count_bits(LaneMask mask) { return __builtin_popcountll(mask); }
inline unsigned lowest_bit(u32 bits) { return __builtin_ctz(bits); }
inline unsigned lowest_bit(u64 bits) { return __builtin_ctzll(bits); }
inline unsigned highest_bit(u32 bits) { return 31 - __builtin_clz(bits); }
inline unsigned highest_bit(u64 bits) { return 63 - __builtin_clzll(bits); }

struct RunningThread {
    const hipprim_launch* launch;
    const hipprim_host_thread* thread;
    unsigned trades;
};

// Lives on the coroutine's stack; each switch back to a coroutine restores it.
inline thread_local RunningThread* running;

inline unsigned thread_index() { return running->thread->index; }
inline unsigned block_threads() { return running->launch->threads; }
inline u32 uniform(u32 word) { return word; }
inline unsigned wave_index() { return thread_index() / wave_size; }

inline unsigned count_below(LaneMask mask) {
    return count_bits(mask & ((LaneMask(1) << thread_index() % wave_size) - 1));
}

__attribute__((noinline)) inline void rendezvous(bool whole_block) {
    RunningThread* const self = running;
    self->thread->rendezvous(self->thread, whole_block);
    running = self;
}

inline void block_barrier() { rendezvous(true); }
inline void wave_barrier() { rendezvous(false); }

// Every lane's word. Trades take turns with two rows, so that each needs only one rendezvous.
__attribute__((noinline)) inline const u32* trade(u32 word) {
    u32* const row = running->thread->wave_slots + running->trades++ % 2 * wave_size;
    row[thread_index() % wave_size] = word;
    wave_barrier();
    return row;
}

__attribute__((noinline)) inline LaneMask ballot(bool vote) {
    const u32* const votes = trade(vote);
    LaneMask mask = 0;
    for (unsigned lane = 0; lane < wave_size; ++lane) mask |= LaneMask(votes[lane]) << lane;
    return mask;
}

inline LaneMask lanes_that_agree(u32 word, unsigned bit) {
    const LaneMask set = ballot(word >> bit & 1);
    return word >> bit & 1 ? set : ~set;
}

inline u32 shuffle_word(u32 word, unsigned lane) { return trade(word)[lane % wave_size]; }
inline u32 broadcast_word(u32 word, unsigned lane) { return shuffle_word(word, lane); }

template <unsigned Step>
u32 scan_source_word(u32 word) {
    const unsigned lane = thread_index() % wave_size;
    return shuffle_word(word, Step < 4 ? lane - (1 << Step) : (lane >> Step << Step) - 1);
}

template <unsigned Step>
u32 lower_half_word(u32 word) {
    return shuffle_word(word, (thread_index() >> Step << Step) - 1);
}

inline u64 load_relaxed(const u64* word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }
inline void store_relaxed(u64* word, u64 value) { __atomic_store_n(word, value, __ATOMIC_RELAXED); }
inline u32 fetch_increment(u32* counter) {
    return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

template <class Word>
Word fetch_add(Word* word, Word amount) {
    return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}

inline u64 fetch_max(u64* word, u64 other) {
    u64 seen = load_relaxed(word);
    while (seen < other && !__atomic_compare_exchange_n(word, &seen, other, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
    return seen;
}

inline u32 fetch_or(u32* word, u32 bits) { return __atomic_fetch_or(word, bits, __ATOMIC_RELAXED); }

inline u32 fetch_xor(u32* word, u32 bits) {
    return __atomic_fetch_xor(word, bits, __ATOMIC_RELAXED);
}

inline void pause() {
    if (thread_index() % wave_size == 0) running->thread->yield_cpu();
}

template <class Word>
void store_contended(Word* to, Word word) {
    using Part = std::conditional_t<(sizeof(Word) > 8), u64, Word>;
    Part parts[sizeof(Word) > 8 ? 2 : 1];
    __builtin_memcpy(parts, &word, sizeof word);
    Part* next = reinterpret_cast<Part*>(to);
    for (Part part : parts) __atomic_store_n(next++, part, __ATOMIC_RELAXED);
}

template <class T>
inline T recomputed(T value) {
    return value;
}

struct alignas(16) Quad {
    u32 parts[4];
};

template <class T>
void await_load(T) {}

template <class Params>
const Params& reread(const Params& params) {
    return params;
}

template <class Float>
Float rounded_product(Float a, Float b) {
    const volatile Float product = a * b;
    return product;
}

inline float half_to_float(u16 bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float magnitude = exponent == 0 ? __builtin_ldexpf(float(fraction), -24)
                            : exponent < 31
                                ? __builtin_ldexpf(float(fraction + 1024), exponent - 25)
                            : fraction == 0 ? __builtin_inff()
                                            : __builtin_nanf("");
    return bits >> 15 ? -magnitude : magnitude;
}

inline u16 float_to_half(float value) {
    const int sign = (__builtin_signbit(value) != 0) << 15;
    const float magnitude = __builtin_fabsf(value);
    if (__builtin_isnan(value)) return u16(sign | 0x7e00);
    if (magnitude >= 65520.0f) return u16(sign | 0x7c00);
    // A fraction that rounds up to 2 carries into the exponent, as it should.
    const int exponent = magnitude < 0x1p-14f ? -14 : __builtin_ilogbf(magnitude);
    return u16(sign | (((exponent + 14) << 10) +
                       int(__builtin_nearbyintf(__builtin_ldexpf(magnitude, 10 - exponent)))));
}

#if defined(HIPPRIM_HOST_BULK_COPIES)
constexpr bool has_bulk_copy = true, may_have_bulk_copy = true;
#else
constexpr bool has_bulk_copy = false, may_have_bulk_copy = false;
#endif

struct BulkArrival {
    void expect_senders(unsigned) {}
    void load(void* to, const void* from, unsigned bytes) { __builtin_memcpy(to, from, bytes); }
    void done_sending() {}
    void wait(unsigned) {}
};

inline void bulk_store_fence() {}
inline void bulk_store(void* to, const void* from, unsigned bytes) {
    __builtin_memcpy(to, from, bytes);
}
inline void bulk_store_wait() {}

template <class Kernel>
void kernel_entry(const hipprim_launch* launch, const hipprim_host_thread* thread) noexcept {
    RunningThread self{launch, thread, 0};
    running = &self;
    Kernel::run(read_argument<typename Kernel::Params>(launch->params),
                FunctorReader<typename Kernel::Functor>::read(*launch),
                *static_cast<typename Kernel::Shared*>(thread->shared),
                {thread->block, launch->blocks});
    running = nullptr;
}

template <class Kernel, unsigned SharedBytes>
int launch(const hipprim_launch& launch) {
    using Shared = typename Kernel::Shared;
    static_assert(sizeof(Shared) <= SharedBytes,
                  "hipprim-config miscounts this kernel's shared memory");
    return launch.run_on_host(&launch, kernel_entry<Kernel>, sizeof(Shared), wave_size);
}

HIPPRIM_END
