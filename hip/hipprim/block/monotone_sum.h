// The segmented running sum of a tile of floats. Over values that are not negative it never steps
// down, and a zero repeats the total before it.
//
// Items make runs, and those make halves of waves, rows, waves, tiles and groups of tiles. At each
// of these levels in turn, innermost first, an item adds the last output of the parts before its
// own. Rounding keeps the order within a part, and a part starts from just where the last one
// ended. Adding up the carries first would save additions, but neighbours would then round
// differently.
#pragma once

#include "hipprim/block/scan.h"

HIPPRIM_BEGIN

template <class Shape, class T>
class MonotoneSum : SegmentedScan<Shape, T> {
    using Base = SegmentedScan<Shape, T>;
    using Heads = typename Shape::Heads;
    using Items = typename Shape::template Rows<T>;
    using Run = Array<T, Shape::run>;
    static constexpr unsigned waves = Shape::threads / wave_size;
    static_assert(Shape::algorithm == BlockScan::warp_scan);

    // Adding it changes no number, not even a zero's sign.
    static constexpr T no_carry = -0.0;

public:
    struct Shared {
        // Each wave's fold, until the first wave replaces it with that of the waves before.
        Fold<T> folds[waves];
        T into_tile[HIPPRIM_LOOK_BACK_LEVELS];
        u32 levels;
    };

    // The first wave calls `carries_into_tile(fold, note)`, which calls `note` for each level's
    // carry.
    template <class CarriesIntoTile>
    HIPPRIM_FN static void inclusive(Items& items, Heads heads, Shared& shared,
                                     CarriesIntoTile carries_into_tile) {
        unsigned before_head = 0;
        const Fold<T> wave = scan_wave(items, heads, before_head);
        if (lane_index() == 0) shared.folds[wave_index()] = wave;
        block_barrier();
        if (wave_index() == 0) {
            unsigned levels = 0;
            carries_into_tile(scan_waves(shared), [&](T carry) {
                if (lane_index() == 0) shared.into_tile[levels] = carry;
                ++levels;
            });
            if (lane_index() == 0) shared.levels = levels;
        }
        block_barrier();

        if (!ballot(before_head < Shape::items)) {
            for_each_carry(shared, [&](T carry) {
                HIPPRIM_UNROLL
                for (unsigned row = 0; row < Shape::rows; ++row)
                    Base::add_carry(items[row], Shape::run, carry, Sum());
            });
            return;
        }
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const int open = int(before_head - row * Shape::run);
            if (!ballot(open > 0)) break;
            for_each_carry(shared,
                           [&](T carry) { Base::add_carry(items[row], open, carry, Sum()); });
        }
    }

    // Follows `inclusive`: moves each result on by one place, behind the `init` of `folding`.
    template <class Folding>
    HIPPRIM_FN static void make_exclusive(Items& items, Heads heads, Folding& folding,
                                          const Shared& shared) {
        T before_wave = no_carry;
        for_each_carry(shared, [&](T carry) { before_wave += carry; });
        Base::shift_results(items, heads, folding, [&](unsigned) { return before_wave; });
    }

private:
    template <class Add>
    HIPPRIM_FN static void for_each_carry(const Shared& shared, Add add) {
        const Fold<T>& waves_before = shared.folds[wave_index()];
        const unsigned levels = uniform(waves_before.has_head ? 0 : shared.levels);
        add(waves_before.value);
        HIPPRIM_NO_UNROLL
        for (unsigned level = 0; level < levels; ++level) add(shared.into_tile[level]);
    }

    // Also counts this thread's items before the wave's first head.
    HIPPRIM_FN static Fold<T> scan_wave(Items& items, Heads heads, unsigned& before_head) {
        const unsigned lane = lane_index();
        Fold<T> wave{no_carry, false};
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const Heads own = Base::heads_in(heads, row);
            Base::scan_run(items[row], own, Sum());
            const LaneMask with_head = ballot(own != 0), before = with_head & lanes_below(lane);
            const int open = Base::count_before_head(own, Shape::run);
            add_halves(items[row], open, lane - highest_bit(LaneMask(before | 1)));
            if (row > 0) Base::add_carry(items[row], open, before ? no_carry : wave.value, Sum());
            if (!wave.has_head && !before) before_head += open;
            wave = {broadcast(items[row][Shape::run - 1], wave_size - 1),
                    wave.has_head || with_head};
        }
        return wave;
    }

    // In each group of 2, 4, 8 and more lanes, the upper half adds the lower half's last output.
    // `reach` is the number of lanes back to the nearest that has a head, and `open` counts the
    // items before this run's own.
    template <unsigned Step = 0>
    HIPPRIM_FN static void add_halves(Run& run, int open, unsigned reach) {
        if constexpr (constexpr unsigned half = 1 << Step; half < wave_size) {
            const T lower = move_words(run[Shape::run - 1],
                                       [](u32 word) { return lower_half_word<Step>(word); });
            const unsigned distance = lane_index() & half ? lane_index() % half + 1 : wave_size;
            Base::add_carry(run, open, distance <= reach ? lower : no_carry, Sum());
            add_halves<Step + 1>(run, open, reach);
        }
    }

    // Called by the first wave. Returns the tile's fold.
    HIPPRIM_FN static Fold<T> scan_waves(Shared& shared) {
        Fold<T> running{no_carry, false}, before_own = running;
        HIPPRIM_UNROLL
        for (unsigned wave = 0; wave < waves; ++wave) {
            if (wave == lane_index()) before_own = running;
            append(running, shared.folds[wave], Sum());
        }
        wave_barrier();
        if (lane_index() < waves) shared.folds[lane_index()] = before_own;
        return running;
    }
};

template <class Op, class T>
constexpr bool is_float_sum = std::is_same_v<Op, Sum>&& std::is_floating_point_v<T>;

// The scan that an operator's running folds take.
template <class Shape, class Op, class T>
using ScanFor =
    std::conditional_t<is_float_sum<Op, T>, MonotoneSum<Shape, T>, SegmentedScan<Shape, T>>;

HIPPRIM_END
