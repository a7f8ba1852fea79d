// CUB's stable merge sort, in place. 32-bit lengths are its fastest.
#include <thrust/iterator/counting_iterator.h>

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

struct ByBytes {
    const u32* offsets;
    const u8* bytes;

    __device__ bool operator()(u32 row, u32 other_row) const {
        u32 a = offsets[row], b = offsets[other_row];
        const u32 a_end = offsets[row + 1], b_end = offsets[other_row + 1];
        for (; a < a_end && b < b_end; ++a, ++b) {
            if (bytes[a] != bytes[b]) return bytes[a] < bytes[b];
        }
        return b < b_end;
    }
};

// The keys are the strings' offsets, and the values their bytes. It writes their row numbers.
int merge_strings(PeerCall* call) {
    const ByBytes less{static_cast<u32*>(call->keys_in), static_cast<u8*>(call->values_in)};
    return cub::DeviceMergeSort::StableSortKeysCopy(
        call->scratch, call->scratch_bytes, thrust::counting_iterator<u32>(0),
        static_cast<u32*>(call->keys_out), u32(call->len), less, call->stream);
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
                               {"merge strings", merge_strings},
                               {"merge struct", merge<TwoFields, NoValue, ByBoth>},
                           });
}
