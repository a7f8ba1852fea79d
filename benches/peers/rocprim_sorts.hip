// The rocPRIM sorts that the differential test compares with ours.
#include "rocprim_merge.h"

extern "C" PeerFunction PEER(timed)(const char* name);

extern "C" PeerFunction PEER(sorts)(const char* name) {
    const PeerFunction sort = find_peer(
        name, {
                  {"merge u32", merge<u32>},
                  {"merge f32", merge<float>},
                  {"merge u32+u32", merge<u32, u32>},
                  {"merge struct", merge<TwoFields, NoValue, ByBoth>},
                  {"merge i8+u64 descending", merge<i8, u64, rocprim::greater<i8>>},
                  {"merge f64+u16 descending", merge<double, u16, rocprim::greater<double>>},
                  {"merge i64+u32", merge<i64, u32>},
              });
    return sort ? sort : PEER(timed)(name);
}
