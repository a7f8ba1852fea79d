// The calls of rocPRIM for which others have published timings, for --time: `published reduce|scan|sort ITEMS`.
#include "common.h"

#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>

int main(int argc, char** argv) {
    if (argc != 3) return puts("usage: published reduce|scan|sort ITEMS"), 2;
    const std::string call = argv[1];
    const size_t n = strtoull(argv[2], nullptr, 10);
    if (call == "sort") {
        Dev<uint32_t> in(random_vector<uint32_t>(n)), out(n);
        with_storage([&](void* storage, size_t& bytes) { return rocprim::radix_sort_keys(storage, bytes, in.p, out.p, n); });
        return 0;
    }
    Dev<float> in(random_vector<float>(n)), out(n);
    with_storage([&](void* storage, size_t& bytes) {
        return call == "scan" ? rocprim::inclusive_scan(storage, bytes, in.p, out.p, n, rocprim::plus<float>())
                              : rocprim::reduce(storage, bytes, in.p, out.p, 0.0f, n, rocprim::plus<float>());
    });
}
