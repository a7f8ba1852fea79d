// Scans rows that fit in a tile. Each is padded there to a power of two, so that the scan combines
// its items in the same pattern wherever it lies. The output may be the values.
#pragma once

#include "hipprim/block/monotone_sum.h"
#include "hipprim/block/register_transfer.h"
#include "hipprim/grid/segments.h"
#include "hipprim/kernels/fold/scan/abi.h"
#include "hipprim/thread/folding.h"
#include "hipprim/thread/loose_runs.h"

HIPPRIM_BEGIN

template <class Input, class Output, class Op, unsigned Threads, unsigned Items>
struct ScanRows {
    using Params = hipprim_scan_params;
    using Source = Reading<Input>;
    using Functor = typename Source::template Functor<OperatorAndInit<Op, Output>>;
    using Shape = RegisterTile<Threads, Items, Transfer::vectorize, Transfer::vectorize,
                               BlockScan::warp_scan, Output>;
    using T = typename Folding<Op, Output>::Type;
    using Scan = ScanFor<Shape, Op, T>;
    using Shared = typename Scan::Shared;
    static constexpr unsigned max_threads = Threads,
                              data_registers = Items * registers_of<T> + 8 + Source::registers;

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        const unsigned shift = params.row_shift;
        const u64 stride = params.segments.row_stride, len = length_of(params.length),
                  first = grid.block * (Shape::tile >> shift) * stride;
        if (first >= len) return;
        const auto in_row = [&](unsigned row) {
            return Shape::run_start(row) & ((1 << shift) - 1);
        };
        const auto run_at = [&](unsigned row) {
            const u64 start = (Shape::run_start(row) >> shift) * stride + in_row(row);
            const unsigned most =
                clamped_rest(u32(params.segments.row_len), in_row(row), Shape::run);
            return LooseRun{start, unsigned(clamped_rest<u64>(len - first, start, most))};
        };

        // Each padded place is a head, so that the operator never sees one.
        constexpr u32 whole_run = (1 << Shape::run) - 1;
        u32 heads = 0;
        bool is_cut = stride % Shape::run;
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const unsigned count = run_at(row).count;
            heads |= ((whole_run << count & whole_run) | (in_row(row) == 0)) << row * Shape::run;
            is_cut |= count % Shape::run != 0;
        }
        const auto values = Source::items_of(functor, params.values) + first;
        Output* const output = static_cast<Output*>(params.output) + first;
        const bool are_words = !ballot(is_cut || !starts_word<Shape::run>(values) ||
                                       !is_aligned(output, widest_word<Array<Output, Shape::run>>));

        Folding<Op, Output> folding{functor};
        auto items =
            widen(load_loose_runs<Shape::run, Shape::rows>(values, are_words, run_at), folding);
        if constexpr (is_float_sum<Op, T>)
            Scan::inclusive(items, heads, shared, [](const Fold<T>&, auto) {});
        else
            Scan::inclusive(items, heads, functor.op, shared, [](const Fold<T>&) { return T(); });
        if (params.exclusive) Scan::make_exclusive(items, recomputed(heads), folding, shared);
        store_loose_runs(output, are_words, run_at,
                         converted(items, [&](const T& fold) { return folding.output(fold); }));
        folding.finish();
    }
};

HIPPRIM_END
