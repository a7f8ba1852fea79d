// What a user would write to sum by index: atomic adds, in shared memory while the bins fit, with a
// copy of them for each lane if there is room. Its floats differ from run to run.
#pragma once

#include "peer.h"

constexpr u32 shared_sums = 2048;

template <class T>
__global__ void add_atomically(const u32* indices, const T* values, size_t len, T* sums, u32 bins) {
    __shared__ T own[shared_sums];
    const bool fits = bins <= shared_sums;
    const u32 copies = 32 * bins <= shared_sums ? 32 : 1;
    for (u32 slot = threadIdx.x; fits && slot < bins * copies; slot += blockDim.x) own[slot] = 0;
    __syncthreads();
    for (size_t row = blockIdx.x * blockDim.x + threadIdx.x; row < len;
         row += gridDim.x * blockDim.x) {
        if (fits)
            atomicAdd(&own[indices[row] * copies + (threadIdx.x & (copies - 1))], values[row]);
        else
            atomicAdd(&sums[indices[row]], values[row]);
    }
    __syncthreads();
    for (u32 slot = threadIdx.x; fits && slot < bins * copies; slot += blockDim.x)
        atomicAdd(&sums[slot / copies], own[slot]);
}

// The other length is the number of bins.
template <class T>
int atomic_sum(PeerCall* call) {
    if (!call->scratch) return 0;
    T* const sums = static_cast<T*>(call->values_out);
    if (const int code = PEER_GPU(MemsetAsync)(sums, 0, call->other_len * sizeof(T), call->stream))
        return code;
    const u32 blocks = u32(call->len / 4096 < 1056 ? call->len / 4096 + 1 : 1056);
    add_atomically<<<blocks, 256, 0, call->stream>>>(static_cast<u32*>(call->keys_in),
                                                     static_cast<T*>(call->values_in), call->len,
                                                     sums, u32(call->other_len));
    return PEER_GPU(GetLastError)();
}
