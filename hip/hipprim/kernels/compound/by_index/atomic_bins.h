// Adds integers, or counts rows, by index. The order makes no difference, so atomics do it: in
// shared memory while the bins fit, and else in the output. That must hold `init` already.
#pragma once

#include "hipprim/kernels/compound/by_index/load_bins.h"
#include "hipprim/thread/mapped.h"
#include "hipprim/thread/operators.h"
#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

// For a histogram, `Input` is Nothing.
template <class Input, class Total, unsigned Threads, unsigned Items, unsigned Slots>
struct AtomicBins {
    using Params = hipprim_by_index_params;
    using Source = Reading<Input>;
    using Functor = typename Source::template Functor<Nothing>;
    static constexpr bool counts_rows = std::is_empty_v<Input>;
    static constexpr unsigned run_len = power_of_two_factor<Items, 4>, rows = Items / run_len,
                              tile = Threads * Items;
    static constexpr unsigned max_threads = Threads;
    static constexpr unsigned data_registers =
        Items * (1 + registers_of<typename Source::Item>)+Source::registers;

    struct Shared {
        Total totals[Slots];
    };

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        // Lanes that aim at one bank take turns, so spare room gives each bin several copies.
        const u32 bins = params.rows.bins;
        const bool fits = bins <= Slots;
        const unsigned shift = fits ? highest_bit(lesser(Slots / greater(bins, 1u), 32u)) : 0;
        Total* const own = shared.totals + (lane_index() & ((1 << shift) - 1));
        for (u32 slot = thread_index(); fits && slot < bins << shift; slot += Threads)
            shared.totals[slot] = 0;
        block_barrier();

        const u64 len = length_of(params.rows.length);
        u64 counted = 0;
        if constexpr (counts_rows)
            counted = fits ? count_bytes(params.rows, len, own, shift, grid) : 0;
        HIPPRIM_NO_UNROLL
        for (u64 first = counted + grid.block * tile; first < len; first += grid.blocks * tile) {
            if (len - first >= tile) {
                add_runs<run_len, rows>(params, functor, first, own, shift, [](unsigned row) {
                    return LooseRun{(row * Threads + thread_index()) * run_len, run_len};
                });
                continue;
            }
            HIPPRIM_NO_UNROLL
            for (u32 own_row = thread_index(); ballot(own_row < len - first); own_row += Threads)
                add_runs<1, 1>(params, functor, first, own, shift, [&](unsigned) {
                    return LooseRun{own_row, own_row < len - first};
                });
        }
        block_barrier();

        HIPPRIM_NO_UNROLL
        for (u32 bin = thread_index(); fits && bin < bins; bin += Threads) {
            Total total = 0;
            // Each thread starts with another copy, and so in another bank.
            for (unsigned copy = 0; copy < 1u << shift; ++copy)
                total += shared.totals[bin << shift | ((copy + bin) & ((1 << shift) - 1))];
            if (total) add_to_output(params, bin, total);
        }
    }

    // Bytes that all have a bin need no check, and stay packed, so that a thread can load many.
    // Returns how many rows the whole grid has counted in that way.
    HIPPRIM_FN static u64 count_bytes(const hipprim_bin_indices& given, u64 len, Total* own,
                                      unsigned shift, GridPosition grid) {
        const u32* const words = static_cast<const u32*>(given.indices.items);
        if (given.indices.bytes > 1 || given.indices.is_signed || given.bins < 256 ||
            !is_aligned(words, 4 * run_len))
            return 0;
        const u64 tiles = len / (4 * tile);
        // The other loop gives each block of a short input its share.
        if (tiles < grid.blocks) return 0;
        HIPPRIM_NO_UNROLL
        for (u64 index = grid.block; index < tiles; index += grid.blocks) {
            const auto runs =
                load_loose_runs<run_len, rows>(words + index * tile, true, [](unsigned row) {
                    return LooseRun{(row * Threads + thread_index()) * run_len, run_len};
                });
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < 4 * Items; ++i) {
                const u32 word = runs[i / 4 / run_len][i / 4 % run_len];
                fetch_add(own + ((word >> i % 4 * 8 & 255) << shift), Total(1));
            }
        }
        return tiles * 4 * tile;
    }

    // `own` is this lane's copy of the first bin, if the bins fit.
    template <unsigned Run, unsigned Rows, class RunAt>
    HIPPRIM_FN static void add_runs(const Params& params, const Functor& functor, u64 first,
                                    Total* own, unsigned shift, RunAt run_at) {
        const auto values = load_values<Run, Rows>(params, functor, first, run_at);
        const auto loaded = load_bins<Run, Rows>(reread(params).rows, first, run_at);
        const auto& bins = loaded.bins;
        const bool fits = params.rows.bins <= Slots;
        if (fits && loaded.are_all_real) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Run * Rows; ++i)
                fetch_add(own + (bins[i / Run][i % Run] << shift), values[i / Run][i % Run]);
            return;
        }
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Run * Rows; ++i) {
            const u32 bin = bins[i / Run][i % Run];
            if (!fits)
                add_in_wave(reread(params), bin, values[i / Run][i % Run]);
            else if (bin < params.rows.bins)
                fetch_add(own + (bin << shift), values[i / Run][i % Run]);
        }
    }

    template <unsigned Run, unsigned Rows, class RunAt>
    HIPPRIM_FN static Array<Array<Total, Run>, Rows> load_values(const Params& params,
                                                                 const Functor& functor, u64 first,
                                                                 RunAt run_at) {
        if constexpr (counts_rows) {
            Array<Array<Total, Run>, Rows> ones;
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Run * Rows; ++i) ones[i / Run][i % Run] = 1;
            return ones;
        } else {
            const auto items = Source::items_of(functor, params.values) + first;
            return load_loose_runs<Run, Rows>(items, starts_word<Run>(items), run_at);
        }
    }

    // If many lanes have the first one's bin, one of them adds for all.
    HIPPRIM_FN static void add_in_wave(const Params& params, u32 bin, Total value) {
        const LaneMask peers = ballot(bin == broadcast(bin, 0));
        bool adds = bin < params.rows.bins;
        if (count_bits(peers) >= wave_size / 8) {
            const bool is_peer = peers >> lane_index() & 1;
            const Total all =
                counts_rows
                    ? count_bits(peers)
                    : broadcast(wave_scan(is_peer ? value : 0, lane_index(), Sum()), wave_size - 1);
            if (is_peer) value = all, adds &= lane_index() == 0;
        }
        if (adds) add_to_output(params, bin, value);
    }

    HIPPRIM_FN static void add_to_output(const Params& params, u32 bin, Total value) {
        if (counts_rows && params.output_bytes == 8)
            fetch_add(static_cast<u64*>(params.output) + bin, u64(value));
        else
            fetch_add(static_cast<Total*>(params.output) + bin, value);
    }
};

HIPPRIM_END
