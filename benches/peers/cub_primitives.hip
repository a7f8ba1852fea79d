// CUB's other calls. Segments' offsets are the keys, or a sort's `count`, and 32-bit lengths are
// its fastest.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#if __has_include(<cub/device/device_find.cuh>)
#include <cub/device/device_find.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>
#endif

#if __has_include(<cub/device/device_batched_topk.cuh>)
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_segmented_scan.cuh>
#endif

#include "peer.h"

using Plus = cuda::std::plus<>;
using Less = cuda::std::less<>;

#if __has_include(<cub/device/device_batched_topk.cuh>)
template <class T>
static auto rows_of(T* items, int row_len) {
    return cuda::make_strided_iterator(cuda::make_counting_iterator(items), row_len);
}

// It is built for one length of row, which must be short.
template <int K, int RowLen>
static int top_of_rows(PeerCall* call) {
    namespace asked = cuda::execution;
    return cub::DeviceBatchedTopK::MaxPairs(
        call->scratch, call->scratch_bytes, rows_of((float*)call->keys_in, RowLen),
        rows_of((float*)call->keys_out, K),
        cuda::make_constant_iterator(cuda::counting_iterator<u32>(0)),
        rows_of((u32*)call->values_out, K), cuda::args::constant<RowLen>(),
        cuda::args::constant<K>(), i64(call->len / RowLen),
        cuda::std::execution::env{
            cuda::stream_ref{call->stream},
            asked::require(asked::determinism::not_guaranteed, asked::tie_break::unspecified,
                           asked::output_ordering::unsorted)});
}

static auto starts_of_rows(size_t row_len) {
    return cuda::make_transform_iterator(cuda::counting_iterator<u32>(0), RowStart{u32(row_len)});
}
#endif

extern "C" PeerFunction PEER(primitives)(const char* name) {
    return find_peer(name, {
        PRIMITIVE(
            "inclusive_scan", float,
            cub::DeviceScan::InclusiveSum(scratch, bytes, values, values_out, int(n), stream)),
            PRIMITIVE("q6", double,
                      cub::DeviceReduce::TransformReduce(
                          scratch, bytes, thrust::counting_iterator<u32>(0), values_out, int(n),
                          Plus(), Forecast{keys, values, n}, 0.0, stream)),
            PRIMITIVE("histogram", u8,
                      cub::DeviceHistogram::HistogramEven(scratch, bytes, values, keys_out, 257, 0,
                                                          256, int(n), stream)),
            PRIMITIVE("reduce", float,
                      cub::DeviceReduce::Reduce(scratch, bytes, values, values_out, int(n), Plus(),
                                                3.0f, stream)),
            PRIMITIVE(
                "segmented_reduce", float,
                cub::DeviceSegmentedReduce::Reduce(scratch, bytes, values, values_out, int(m - 1),
                                                   keys, keys + 1, Plus(), 3.0f, stream)),
            PRIMITIVE("reduce_by_key", float,
                      cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, keys_out, values,
                                                     values_out, count, Plus(), int(n), stream)),
            PRIMITIVE("run_length_encode", u32,
                      cub::DeviceRunLengthEncode::Encode(scratch, bytes, keys, keys_out, values_out,
                                                         count, int(n), stream)),
            PRIMITIVE(
                "unique", u32,
                cub::DeviceSelect::Unique(scratch, bytes, keys, keys_out, count, int(n), stream)),
            PRIMITIVE("select", u8,
                      cub::DeviceSelect::Flagged(scratch, bytes, keys, values, keys_out, count,
                                                 int(n), stream)),
            PRIMITIVE("select_if", u32,
                      cub::DeviceSelect::If(scratch, bytes, keys, keys_out, count, int(n), IsOdd(),
                                            stream)),
            PRIMITIVE("merge", u32,
                      cub::DeviceMerge::MergeKeys(scratch, bytes, keys, int(m), keys + m,
                                                  int(n - m), keys_out, Less(), stream)),
            PRIMITIVE("segmented_sort", u32,
                      cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, keys, keys_out,
                                                                values, values_out, int(n), int(m),
                                                                count, count + 1, stream)),
#if __has_include(<cub/device/device_find.cuh>)
            PRIMITIVE(
                "top_k f32", u32,
                cub::DeviceTopK::MaxPairs(
                    scratch, bytes, (float*)keys, (float*)keys_out, cuda::counting_iterator<u32>(0),
                    values_out, int(n), int(m),
                    cuda::std::execution::env{
                        cuda::stream_ref{stream},
                        cuda::execution::require(cuda::execution::determinism::not_guaranteed,
                                                 cuda::execution::output_ordering::unsorted)})),
            PRIMITIVE("lower_bound", u32,
                      cub::DeviceFind::LowerBound(scratch, bytes, keys, int(m), values, int(n),
                                                  values_out, Less(), stream)),
#endif
#if __has_include(<cub/device/device_batched_topk.cuh>)
            PRIMITIVE("reduce_rows", float,
                      cub::DeviceSegmentedReduce::Reduce(scratch, bytes, values, values_out, n / m,
                                                         int(m), Plus(), 3.0f, stream)),
            PRIMITIVE("argmax", float,
                      cub::DeviceReduce::ArgMax(scratch, bytes, values, cuda::discard_iterator(),
                                                count, n, stream)),
            PRIMITIVE("segmented_inclusive_scan", float,
                      cub::DeviceSegmentedScan::InclusiveSegmentedSum(
                          scratch, bytes, values, values_out, keys, keys + 1, m - 1, stream)),
            PRIMITIVE("scan_rows", float,
                      cub::DeviceSegmentedScan::InclusiveSegmentedSum(
                          scratch, bytes, values, values_out, starts_of_rows(m),
                          starts_of_rows(m) + 1, n / m, stream)),
            {"top_k f32 8 of 128", top_of_rows<8, 128>},
            {"top_k f32 8 of 1024", top_of_rows<8, 1024>},
#endif
    });
}
