// CUB's radix sort and scan by key, and sums by index, which it lacks.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "atomic_sums.h"

namespace {

template <class Key, class Value = NoValue, int Bits = 8 * sizeof(Key)>
int radix(PeerCall* call) {
    const Key* const in = static_cast<Key*>(call->keys_in);
    Key* const out = static_cast<Key*>(call->keys_out);
    if constexpr (std::is_empty_v<Value>) {
        return cub::DeviceRadixSort::SortKeys(call->scratch, call->scratch_bytes, in, out,
                                              u32(call->len), 0, Bits, call->stream);
    } else {
        return cub::DeviceRadixSort::SortPairs(
            call->scratch, call->scratch_bytes, in, out, static_cast<Value*>(call->values_in),
            static_cast<Value*>(call->values_out), u32(call->len), 0, Bits, call->stream);
    }
}

template <class Key, class Value>
int sum(PeerCall* call) {
    return cub::DeviceScan::InclusiveSumByKey(
        call->scratch, call->scratch_bytes, static_cast<Key*>(call->keys_in),
        static_cast<Value*>(call->values_in), static_cast<Value*>(call->values_out), u32(call->len),
        cuda::std::equal_to<>(), call->stream);
}

}  // namespace

extern "C" PeerFunction PEER(others)(const char* name) {
    return find_peer(name, {
                               {"radix u32", radix<u32>},
                               {"radix u64", radix<u64>},
                               {"radix f32", radix<float>},
                               {"radix f64", radix<double>},
                               {"radix u32+u32", radix<u32, u32>},
                               {"radix u64+u64", radix<u64, u64>},
                               {"radix u8", radix<u8>},
                               {"radix u16", radix<u16>},
                               {"radix u16+u32", radix<u16, u32>},
                               {"radix f32+u32", radix<float, u32>},
                               {"radix f64+u32", radix<double, u32>},
                               {"radix u64+u32", radix<u64, u32>},
                               {"radix u64+u32:20", radix<u64, u32, 20>},
                               {"atomic sum f64", atomic_sum<double>},
                               {"atomic sum u64", atomic_sum<unsigned long long>},
                               {"sum i32+f32", sum<i32, float>},
                               {"sum i64+f64", sum<i64, double>},
                           });
}
