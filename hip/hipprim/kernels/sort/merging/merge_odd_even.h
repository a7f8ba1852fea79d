// A merge pass for small inputs: each item finds its rank in its sibling runs by binary search.
// That is more work than merge-path, but one short launch.
#pragma once

#include "hipprim/kernels/sort/merging/step.h"

HIPPRIM_BEGIN

template <class Key, class Value, class Less>
struct MergeOddEven {
    using Params = hipprim_merge_params;
    using Functor = Less;
    using Shared = Nothing;
    static constexpr unsigned max_threads = 1024, data_registers = 0;

    // Runs searched side by side, so that their loads overlap.
    static constexpr unsigned batch = sizeof(Key) <= 8 ? HIPPRIM_MAX_RUNS : 2;

    // Lengths fit in 30 bits here: longer inputs always take merge-path.
    HIPPRIM_FN static void run(const Params& params, const Less& less, Shared&, GridPosition grid) {
        const hipprim_sort_io& io = params.io;
        const SortStep step(io);
        const u32 len = u32(step.len), run_len = u32(params.pass.run_len), runs = params.pass.runs;
        const u32 index = u32(grid.block) * block_threads() + thread_index();
        if (index >= len || step.is_idle()) return;
        const Key* const keys = static_cast<const Key*>(io.keys_in);
        const Key key = keys[index];
        Value value{};
        if constexpr (!std::is_empty_v<Value>) value = load_words<Value, 1>(io.values_in, index);

        const u32 own_run = index / run_len, first_run = own_run & ~(runs - 1);
        u32 rank = first_run * run_len + index % run_len;
        HIPPRIM_NO_UNROLL
        for (u32 run = first_run; run < first_run + runs; run += batch) {
            u32 at[batch], next[batch], end[batch];
            Key probes[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                const bool is_sibling = run + i != own_run && run + i < first_run + runs;
                next[i] = at[i] = is_sibling ? lesser((run + i) * run_len, len) : len;
                end[i] = lesser(at[i] + run_len, len);
                probes[i] = key;
                rank -= at[i];
            }
            // A probe is loaded a turn before its use, or nvcc waits for each load before the next.
            HIPPRIM_NO_UNROLL
            for (u32 reach = 2u << highest_bit(run_len); reach; reach /= 2) {
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < batch; ++i) {
                    if (stably_before(probes[i], key, run + i < own_run, less)) at[i] = next[i];
                    next[i] = lesser(at[i] + (reach + 1) / 2, end[i]);
                    probes[i] = keys[next[i] - 1];
                }
            }
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) rank += at[i];
        }

        if constexpr (!is_built_in<Less>) {
            if (!claim(params, rank)) return store_relaxed(params.contradicted, 1);
        }
        if (io.keys_out)
            store_words(io.keys_out, rank,
                        choose(step.is_last(), flipped<Less>(key, io.flip), key));
        if constexpr (!std::is_empty_v<Value>) store_words<Value, 1>(io.values_out, rank, value);
    }

    // Whether no other item has this rank. A sound pass flips every bit once.
    HIPPRIM_FN static bool claim(const Params& params, u32 rank) {
        const u32 before = fetch_xor(params.claimed + rank / 32, 1u << rank % 32);
        return (before >> rank % 32 & 1) == params.passes_before % 2;
    }
};

HIPPRIM_END
