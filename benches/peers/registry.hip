// Finds a peer by name, and compares results on the device.
#include "peer.h"

extern "C" PeerFunction PEER(sorts)(const char* name);
extern "C" PeerFunction PEER(others)(const char* name);
extern "C" PeerFunction PEER(primitives)(const char* name);

namespace {

__global__ void find_difference(const u32* a, const u32* b, size_t words, u32* differs) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < words; i += gridDim.x * blockDim.x) {
        if (a[i] != b[i]) *differs = 1;
    }
}

// Sets the word in `scratch` if the `len` words of the two key arrays differ.
int compare(PeerCall* call) {
    find_difference<<<1024, 256, 0, call->stream>>>(static_cast<u32*>(call->keys_in),
                                                    static_cast<u32*>(call->keys_out), call->len,
                                                    static_cast<u32*>(call->scratch));
    return PEER_GPU(GetLastError)();
}

}  // namespace

extern "C" PeerFunction PEER(find)(const char* name) {
    if (!strcmp(name, "compare")) return compare;
    for (const auto find : {PEER(sorts), PEER(others), PEER(primitives)}) {
        if (const PeerFunction peer = find(name)) return peer;
    }
    return nullptr;
}
