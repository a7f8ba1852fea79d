// The only folder that knows which compiler and architecture it is on. Each platform provides:
//
//   HIPPRIM_FN, HIPPRIM_UNROLL, HIPPRIM_NO_UNROLL
//   HIPPRIM_LEFT_UNSET          for a member that g++ cannot see is written before it is read
//   wave_size, LaneMask, has_fast_f64
//   loses_16_bit_wrap           ptxas widens the negation of the 16-bit -32768 to +32768
//   loads_words_anywhere        a wide load from global memory needs no alignment
//   count_bits(), lowest_bit(), highest_bit()
//   count_below()               the bits of a mask that belong to the lanes before this one
//   thread_index(), block_threads(), wave_index()
//   uniform()                   its argument, which is the same in all lanes, in a scalar register
//   block_barrier()             waits for the block, and orders its shared memory only
//   wave_barrier()              the same for a wave
//   ballot(), shuffle_word(), broadcast_word(), scan_source_word<Step>(), lower_half_word<Step>()
//                               between the lanes of a wave, all of which must make the call
//   lanes_that_agree()          likewise: those whose word has the same bit at one place
//   load_relaxed(), store_relaxed(), fetch_increment(), fetch_add(), fetch_max(), fetch_or(),
//   fetch_xor(), pause()        between blocks; they order nothing but their own word
//   store_contended()           a store that other threads may aim at the same address
//   recomputed()                its argument; what follows from it is worked out again, not kept in
//                               registers from earlier
//   reread()                    a kernel's Params; they are loaded again, for the same reason. An
//                               array among them is indexed through this too, or clang 19 forgets
//                               that their pointers are global.
//   Quad                        16 bytes in registers
//   await_load()                waits here for the load that fills its argument
//   rounded_product()           never fused with an addition that follows
//   half_to_float(), float_to_half()
//   has_bulk_copy, BulkArrival, bulk_store() and its fence and wait
//                               copies that go on in the background, in aligned 16-byte units
//   may_have_bulk_copy          on some target; all of a compiler's passes must size Shared alike
//   launch<Kernel, SharedBytes>()
//
// A kernel is a struct with the types Params, Functor and Shared, the constants `max_threads` and
// `data_registers` (32-bit registers that a thread's items fill), and a function `run`.
#pragma once

#if defined(__HIP__)
#include "hipprim/platform/amd.h"
#elif defined(__CUDACC__)
#include "hipprim/platform/cuda.h"
#else
#include "hipprim/platform/host.h"
#endif
