// rocPRIM's merge sort with its default config.
#pragma once

#include "peer.h"

#include <rocprim/rocprim.hpp>

template <class Key, class Value = NoValue, class Less = rocprim::less<Key>>
int merge(PeerCall* call) {
    Key *const in = static_cast<Key*>(call->keys_in), *const out =
                                                          static_cast<Key*>(call->keys_out);
    if constexpr (std::is_empty_v<Value>) {
        return rocprim::merge_sort(call->scratch, call->scratch_bytes, in, out, call->len, Less(),
                                   call->stream);
    } else {
        return rocprim::merge_sort(
            call->scratch, call->scratch_bytes, in, out, static_cast<Value*>(call->values_in),
            static_cast<Value*>(call->values_out), call->len, Less(), call->stream);
    }
}
