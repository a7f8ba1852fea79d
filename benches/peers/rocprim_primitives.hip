// rocPRIM's other calls, with their default configs. Segments' offsets are the keys, or a sort's
// `count`.
#include "peer.h"

#include <rocprim/rocprim.hpp>

using Plus = rocprim::plus<float>;
using Less = rocprim::less<u32>;
using Equal = rocprim::equal_to<u32>;

static auto starts_of_rows(size_t row_len) {
    return rocprim::make_transform_iterator(rocprim::counting_iterator<u32>(0),
                                            RowStart{u32(row_len)});
}

extern "C" PeerFunction PEER(primitives)(const char* name) {
    return find_peer(name, {
        PRIMITIVE("inclusive_scan", float,
                  rocprim::inclusive_scan(scratch, bytes, values, values_out, n, Plus(), stream)),
            PRIMITIVE("exclusive_scan", float,
                      rocprim::exclusive_scan(scratch, bytes, values, values_out, 3.0f, n, Plus(),
                                              stream)),
            PRIMITIVE(
                "segmented_inclusive_scan", float,
                rocprim::segmented_inclusive_scan(scratch, bytes, values, values_out, u32(m - 1),
                                                  keys, keys + 1, Plus(), stream)),
            PRIMITIVE(
                "segmented_exclusive_scan", float,
                rocprim::segmented_exclusive_scan(scratch, bytes, values, values_out, u32(m - 1),
                                                  keys, keys + 1, 3.0f, Plus(), stream)),
            PRIMITIVE(
                "q6", double,
                rocprim::reduce(scratch, bytes,
                                rocprim::make_transform_iterator(rocprim::counting_iterator<u32>(0),
                                                                 Forecast{keys, values, n}),
                                values_out, 0.0, n, rocprim::plus<double>(), stream)),
            PRIMITIVE("histogram", u8,
                      rocprim::histogram_even(scratch, bytes, values, u32(n), keys_out, 257, 0, 256,
                                              stream)),
            PRIMITIVE("reduce", float,
                      rocprim::reduce(scratch, bytes, values, values_out, 3.0f, n, Plus(), stream)),
            PRIMITIVE("segmented_reduce", float,
                      rocprim::segmented_reduce(scratch, bytes, values, values_out, u32(m - 1),
                                                keys, keys + 1, Plus(), 3.0f, stream)),
            PRIMITIVE("reduce_rows", float,
                      rocprim::segmented_reduce(scratch, bytes, values, values_out, u32(n / m),
                                                starts_of_rows(m), starts_of_rows(m) + 1, Plus(),
                                                3.0f, stream)),
            PRIMITIVE("scan_rows", float,
                      rocprim::segmented_inclusive_scan(scratch, bytes, values, values_out,
                                                        u32(n / m), starts_of_rows(m),
                                                        starts_of_rows(m) + 1, Plus(), stream)),
            PRIMITIVE("select_if", u32,
                      rocprim::select(scratch, bytes, keys, keys_out, count, n, IsOdd(), stream)),
            PRIMITIVE("reduce_by_key", float,
                      rocprim::reduce_by_key(scratch, bytes, keys, values, n, keys_out, values_out,
                                             count, Plus(), Equal(), stream)),
            PRIMITIVE("run_length_encode", u32,
                      rocprim::run_length_encode(scratch, bytes, keys, u32(n), keys_out, values_out,
                                                 count, stream)),
            PRIMITIVE("unique", u32,
                      rocprim::unique(scratch, bytes, keys, keys_out, count, n, Equal(), stream)),
            PRIMITIVE("select", u8,
                      rocprim::select(scratch, bytes, keys, values, keys_out, count, n, stream)),
#if ROCPRIM_VERSION_MAJOR >= 3
            PRIMITIVE("partition", u8,
                      rocprim::partition_two_way(scratch, bytes, keys, values, keys_out,
                                                 keys_out + m, count, n, stream)),
#endif
            PRIMITIVE(
                "merge", u32,
                rocprim::merge(scratch, bytes, keys, keys + m, keys_out, m, n - m, Less(), stream)),
            PRIMITIVE("merge_pairs", u32,
                      rocprim::merge(scratch, bytes, keys, keys + m, keys_out, values, values + m,
                                     values_out, m, n - m, Less(), stream)),
            PRIMITIVE("segmented_sort", u32,
                      rocprim::segmented_radix_sort_pairs(scratch, bytes, keys, keys_out, values,
                                                          values_out, u32(n), u32(m), count,
                                                          count + 1, 0, 32, stream)),
            PRIMITIVE("lower_bound", u32,
                      rocprim::lower_bound(scratch, bytes, keys, values, values_out, m, n, Less(),
                                           stream)),
            PRIMITIVE("upper_bound", u32,
                      rocprim::upper_bound(scratch, bytes, keys, values, values_out, m, n, Less(),
                                           stream)),
    });
}
