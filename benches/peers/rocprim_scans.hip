// rocPRIM's scans by key with their default configs.
#include "peer.h"

#include <rocprim/rocprim.hpp>

namespace {

namespace tested {
using f32 = float;
#include "../../tests/src/scan_functors.h"
}  // namespace tested

template <class Key, class Value, class Op, class Equal = rocprim::equal_to<Key>>
int scan(PeerCall* call) {
    Key* const keys = static_cast<Key*>(call->keys_in);
    Value *const in = static_cast<Value*>(call->values_in), *const out = static_cast<Value*>(
                                                                call->values_out);
    if (!call->init)
        return rocprim::inclusive_scan_by_key(call->scratch, call->scratch_bytes, keys, in, out,
                                              call->len, Op(), Equal(), call->stream);
    return rocprim::exclusive_scan_by_key(call->scratch, call->scratch_bytes, keys, in, out,
                                          *static_cast<const Value*>(call->init), call->len, Op(),
                                          Equal(), call->stream);
}

}  // namespace

extern "C" PeerFunction PEER(others)(const char* name) {
    return find_peer(name,
                     {
                         {"sum i32+f32", scan<i32, float, rocprim::plus<float>>},
                         {"sum i64+f64", scan<i64, double, rocprim::plus<double>>},
                         {"product f32+u32", scan<float, u32, rocprim::multiplies<u32>>},
                         {"min u8+f32", scan<u8, float, rocprim::minimum<float>>},
                         {"max u16+f64", scan<u16, double, rocprim::maximum<double>>},
                         {"max f64+i16", scan<double, i16, rocprim::maximum<i16>>},
                         {"compose point+affine",
                          scan<tested::Point, tested::Affine, tested::Compose, tested::SameCell>},
                     });
}
