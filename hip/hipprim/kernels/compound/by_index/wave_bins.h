// Reduces by index in a fixed order, for bins that fit in shared memory.
//
// Each wave folds one stretch of the input into bins of its own, a row of one item a lane at a
// time. Lanes with the same bin first fold their items in order, and the last of them updates it.
// The waves' bins are then folded in order, first within a block and then by a second kernel.
#pragma once

#include "hipprim/block/fold.h"
#include "hipprim/grid/map.h"
#include "hipprim/kernels/compound/by_index/load_bins.h"
#include "hipprim/thread/folding.h"
#include "hipprim/thread/mapped.h"

HIPPRIM_BEGIN

// A fold that may be of no items, as an operator need have no identity.
template <class T>
struct Maybe {
    T value;
    bool is_there;

    template <class Op>
    HIPPRIM_FN Maybe then(const Maybe& later, const Op& op) const {
        Maybe both{choose(later.is_there, later.value, value), is_there || later.is_there};
        if (is_there && later.is_there) both.value = op(value, later.value);
        return both;
    }
};

// A wave has `Slots` bins, and a lane loads `Items` at once.
template <class Input, class Output, class Op, unsigned Slots, unsigned Items>
struct WaveBins {
    using Params = hipprim_by_index_params;
    using Source = Reading<Input>;
    using Functor = typename Source::template Functor<OperatorAndInit<Op, Output>>;
    using T = typename Folding<Op, Output>::Type;
    static constexpr unsigned waves = HIPPRIM_BINNING_WAVES, step = Items * wave_size;
    static constexpr unsigned max_threads = waves * wave_size;
    static constexpr unsigned data_registers =
        (Items + 3) * (1 + registers_of<T>)+Source::registers;

    struct Bins {
        T folds[Slots];
        // A bin that has items holds one more than a lane that has added to it, and any other 0.
        u8 marks[Slots];

        HIPPRIM_FN Maybe<T> operator[](unsigned slot) const {
            return {folds[slot], marks[slot] != 0};
        }
        HIPPRIM_FN void set(unsigned slot, const Maybe<T>& fold) {
            folds[slot] = fold.value, marks[slot] = fold.is_there;
        }
    };

    struct Shared {
        Bins by_wave[waves];
    };

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& shared,
                               GridPosition grid) {
        const u32 bins = params.rows.bins;
        // Where order does not matter, spare room gives each bin several copies, so that fewer
        // lanes meet.
        const unsigned shift = commutes<Op> ? highest_bit(lesser(Slots / bins, wave_size)) : 0;
        Bins& own = shared.by_wave[wave_index()];
        for (unsigned slot = lane_index(); slot < bins << shift; slot += wave_size)
            own.marks[slot] = 0;
        wave_barrier();

        const u64 len = length_of(params.rows.length),
                  each = (len / step / (u32(grid.blocks) * waves) + 1) * step,
                  begin = (grid.block * waves + wave_index()) * each,
                  end = lesser(begin + each, len);
        HIPPRIM_NO_UNROLL
        for (u64 first = begin; first < end; first += step) {
            const unsigned count = unsigned(lesser<u64>(end - first, step));
            const auto run_at = [count](unsigned row) {
                return LooseRun{row * wave_size + lane_index(),
                                row * wave_size + lane_index() < count};
            };
            const auto values = load_loose_runs<1, Items>(
                Source::items_of(functor, params.values) + first, false, run_at);
            const auto indices = load_bins<1, Items>(reread(params).rows, first, run_at).bins;
            HIPPRIM_UNROLL
            for (unsigned row = 0; row < Items; ++row)
                add(own, indices[row][0], bins, shift,
                    Folding<Op, Output>{functor}.input(values[row][0]), functor.op);
        }
        if (commutes<Op> && shift) fold_copies(own, bins, shift, functor.op);
        block_barrier();

        HIPPRIM_NO_UNROLL
        for (u32 bin = thread_index(); bin < bins; bin += max_threads) {
            Maybe<T> fold{};
            HIPPRIM_NO_UNROLL
            for (const Bins& of_wave : shared.by_wave)
                fold = fold.then(of_wave[((bin + 1) << shift) - 1], functor.op);
            const u64 place = u64(bin) * grid.blocks + grid.block;
            params.has_folds[place] = fold.is_there;
            if (fold.is_there) static_cast<T*>(params.folds)[place] = fold.value;
        }
    }

    // Called by the whole wave. A lane with no item has `bins` as its bin.
    HIPPRIM_FN static void add(Bins& own, u32 bin, u32 bins, unsigned shift, T value,
                               const Op& op) {
        const unsigned lane = lane_index(), slot = bin << shift | (lane & ((1 << shift) - 1));
        bool is_last = bin < bins;
        Maybe<T> so_far{};
        if (is_last) so_far = own[slot];
        wave_barrier();
        if (is_last) store_contended(&own.marks[slot], u8(lane + 1));
        if (1u << shift < wave_size) {
            // Lanes with the same slot all read back one mark, which tells them from the others.
            wave_barrier();
            const unsigned marker = is_last ? own.marks[slot] - 1 : lane;
            if (ballot(marker != lane)) is_last &= fold_peers(marker, value, op);
        }
        if (is_last) own.folds[slot] = so_far.then({value, true}, op).value;
        wave_barrier();
    }

    // Puts before each lane's value those of the earlier lanes with its marker. Returns whether it
    // is the last of them.
    HIPPRIM_FN static bool fold_peers(unsigned marker, T& value, const Op& op) {
        const unsigned lane = lane_index();
        LaneMask peers = ~LaneMask(0);
        HIPPRIM_UNROLL
        for (unsigned bit = 0; 1u << bit < wave_size; ++bit) peers &= lanes_that_agree(marker, bit);
        const LaneMask earlier = peers & lanes_below(lane);
        // Each round doubles the peers that a lane has folded. One that has them all points at
        // itself.
        HIPPRIM_NO_UNROLL
        for (unsigned source = earlier ? highest_bit(earlier) : lane; ballot(source != lane);) {
            const T before = shuffle(value, source);
            const unsigned further = shuffle(source, source);
            if (source != lane) value = op(before, value);
            source = further == source ? lane : further;
        }
        return peers >> lane == 1;
    }

    // Leaves each bin's fold in its last copy.
    HIPPRIM_FN static void fold_copies(Bins& own, u32 bins, unsigned shift, const Op& op) {
        HIPPRIM_NO_UNROLL
        for (unsigned slot = lane_index(); ballot(slot < bins << shift); slot += wave_size) {
            const bool is_real = slot < bins << shift;
            const Maybe<T> fold = wave_scan_groups(
                is_real ? own[slot] : Maybe<T>{}, 1 << shift, is_real,
                [&](const Maybe<T>& a, const Maybe<T>& b) { return a.then(b, op); });
            if (is_real) own.set(slot, fold);
        }
    }
};

// A block for each bin.
template <class Output, class Op, unsigned Threads>
struct FinishBins {
    using Params = hipprim_by_index_params;
    using Functor = OperatorAndInit<Op, Output>;
    using T = typename Folding<Op, Output>::Type;
    using Shared = BlockFold<Maybe<T>, Threads>;
    static constexpr unsigned max_threads = Threads, batch = sizeof(T) > 16 ? 1 : 4;
    static constexpr unsigned data_registers = (batch + 3) * (1 + registers_of<T>);

    HIPPRIM_FN static void run(const Params& params, const Functor& functor, Shared& block_fold,
                               GridPosition grid) {
        const T* const folds = static_cast<const T*>(params.folds) + grid.block * params.blocks;
        const u8* const has_folds = params.has_folds + grid.block * params.blocks;
        const auto join = [&](const Maybe<T>& a, const Maybe<T>& b) {
            return a.then(b, functor.op);
        };
        const u32 each = (params.blocks + Threads - 1) / Threads, begin = thread_index() * each,
                  end = lesser(begin + each, params.blocks);
        Maybe<T> fold{};
        HIPPRIM_NO_UNROLL
        for (u32 first = begin; first < end; first += batch) {
            Maybe<T> loaded[batch];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                const u32 place = lesser(first + i, end - 1);
                loaded[i] = {folds[place], bool(has_folds[place] & (first + i < end))};
            }
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) fold = join(fold, loaded[i]);
        }
        fold = block_fold(fold, join).of_all;
        if (thread_index() > 0) return;
        Folding<Op, Output> folding{functor};
        Output result = functor.init;
        if (fold.is_there) result = folding.output(folding.after_init(fold.value));
        static_cast<Output*>(params.output)[grid.block] = result;
        folding.finish();
    }
};

HIPPRIM_END
