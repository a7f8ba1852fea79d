// The one C signature behind which rocPRIM's and CUB's calls hide. src/peer.rs is its other side.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <type_traits>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define PEER(name) hipprim_rocm_peer_##name
#define PEER_GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define PEER(name) hipprim_cuda_peer_##name
#define PEER_GPU(name) cuda##name
#endif

struct PeerCall {
    void* scratch;  // null asks for its size
    size_t scratch_bytes;
    void* keys_in;
    void* keys_out;
    void* values_in;
    void* values_out;
    const void* init;  // makes a scan exclusive
    size_t len;
    size_t other_len;  // of a second input
    uint32_t* count;   // of the outputs
    PEER_GPU(Stream_t) stream;
};

using PeerFunction = int (*)(PeerCall*);

struct NamedPeer {
    const char* name;
    PeerFunction function;
};

inline PeerFunction find_peer(const char* name, std::initializer_list<NamedPeer> peers) {
    for (const NamedPeer& peer : peers) {
        if (!strcmp(peer.name, name)) return peer.function;
    }
    return nullptr;
}

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;

struct NoValue {};

// The twin of the benchmarks' predicate.
struct IsOdd {
    __host__ __device__ bool operator()(u32 item) const { return item % 2 == 1; }
};

// The twin of the benchmarks' map for Q6. The discounts, quantities and prices follow each other.
struct Forecast {
    const u32* days;
    const double* numbers;
    size_t len;

    __host__ __device__ double operator()(u32 row) const {
        const u32 day = days[row];
        const double discount = numbers[row], quantity = numbers[len + row],
                     price = numbers[2 * len + row];
        const bool counts =
            (731 <= day) & (day < 1096) & (5 <= discount) & (discount <= 7) & (quantity < 24);
        return counts ? price * discount : 0;
    }
};

// Gives a peer offsets for rows, with nothing to load.
struct RowStart {
    u32 row_len;

    __host__ __device__ u32 operator()(u32 row) const { return row * row_len; }
};

// Aligned, so that the peers may move it in 16-byte words too.
template <unsigned Bytes>
struct alignas(16) Wide {
    u32 words[Bytes / 4];
};

#define HIPPRIM_FN __host__ __device__
#include "functors.h"

// For the calls of src/algorithms/primitives.rs: a named peer, whose expression sees the call's
// arrays.
#define PRIMITIVE(name, Value, ...)                                                              \
    {                                                                                            \
        name, [](PeerCall* call) -> int {                                                        \
            [[maybe_unused]] auto [scratch, unused, k_in, k_out, v_in, v_out, init, n, m, count, \
                                   stream] = *call;                                              \
            [[maybe_unused]] size_t& bytes = call->scratch_bytes;                                \
            [[maybe_unused]] u32 *keys = (u32*)k_in, *keys_out = (u32*)k_out;                    \
            [[maybe_unused]] Value *values = (Value*)v_in, *values_out = (Value*)v_out;          \
            return __VA_ARGS__;                                                                  \
        }                                                                                        \
    }
