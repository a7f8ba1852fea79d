// The rocPRIM sorts that only the benchmarks need.
#include "rocprim_merge.h"

namespace {

template <class Key, class Value = NoValue>
int radix(PeerCall* call) {
    Key *const in = static_cast<Key*>(call->keys_in), *const out =
                                                          static_cast<Key*>(call->keys_out);
    if constexpr (std::is_empty_v<Value>) {
        return rocprim::radix_sort_keys(call->scratch, call->scratch_bytes, in, out, u32(call->len),
                                        0, 8 * sizeof(Key), call->stream);
    } else {
        return rocprim::radix_sort_pairs(call->scratch, call->scratch_bytes, in, out,
                                         static_cast<Value*>(call->values_in),
                                         static_cast<Value*>(call->values_out), u32(call->len), 0,
                                         8 * sizeof(Key), call->stream);
    }
}

}  // namespace

extern "C" PeerFunction PEER(timed)(const char* name) {
    return find_peer(name, {
                               {"merge u64", merge<u64>},
                               {"merge f64", merge<double>},
                               {"merge u64+u64", merge<u64, u64>},
                               {"merge u32+32B", merge<u32, Wide<32>>},
                               {"merge u32+128B", merge<u32, Wide<128>>},
                               {"radix u32", radix<u32>},
                               {"radix u64", radix<u64>},
                               {"radix f32", radix<float>},
                               {"radix f64", radix<double>},
                               {"radix u32+u32", radix<u32, u32>},
                               {"radix f32+u32", radix<float, u32>},
                               {"radix u64+u32", radix<u64, u32>},
                               {"radix f64+u32", radix<double, u32>},
                               {"radix u64+u64", radix<u64, u64>},
                           });
}
