// CUB's stable merge sort, in place. 32-bit lengths are its fastest.
#include <cub/device/device_merge_sort.cuh>

#include "peer.h"

namespace {

template <class Key, class Value = NoValue, class Less = cuda::std::less<Key>>
int merge(PeerCall* call) {
    Key* const keys = static_cast<Key*>(call->keys_out);
    if constexpr (std::is_empty_v<Value>) {
        return cub::DeviceMergeSort::StableSortKeys(call->scratch, call->scratch_bytes, keys,
                                                    u32(call->len), Less(), call->stream);
    } else {
        return cub::DeviceMergeSort::StableSortPairs(call->scratch, call->scratch_bytes, keys,
                                                     static_cast<Value*>(call->values_out),
                                                     u32(call->len), Less(), call->stream);
    }
}

}  // namespace

extern "C" PeerFunction PEER(sorts)(const char* name) {
    return find_peer(name, {
                               {"merge u32", merge<u32>},
                               {"merge u64", merge<u64>},
                               {"merge f32", merge<float>},
                               {"merge f64", merge<double>},
                               {"merge u32+u32", merge<u32, u32>},
                               {"merge u64+u64", merge<u64, u64>},
                               {"merge u32+32B", merge<u32, Wide<32>>},
                               {"merge u32+128B", merge<u32, Wide<128>>},
                               {"merge struct", merge<TwoFields, NoValue, ByBoth>},
                           });
}
