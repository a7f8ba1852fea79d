// The segmented scan of a tile that a block holds in registers.
#pragma once

#include "hipprim/block/scan_shape.h"
#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

template <class Shape, class T>
class SegmentedScan {
    using Heads = typename Shape::Heads;
    using Items = typename Shape::template Rows<T>;
    static constexpr bool by_waves = Shape::algorithm == BlockScan::warp_scan;
    static constexpr unsigned parts =
        by_waves ? Shape::threads / wave_size : Shape::threads * Shape::rows;

public:
    // The fold of each wave, or of each run, until the first wave replaces it with the carry into
    // it.
    struct Shared {
        Fold<T> folds[parts];
    };

    // For each of a thread's runs, the fold of its segment's earlier items. Garbage where there are
    // none.
    using Carries = Array<T, Shape::rows>;

    // The first wave calls `carry_into_tile` with the fold of the whole tile.
    template <class Op, class CarryIntoTile>
    HIPPRIM_FN static Carries find_carries(const Items& items, Heads heads, const Op& op,
                                           Shared& shared, CarryIntoTile carry_into_tile) {
        Carries carries;
        Heads reaches_wave_start = 0;
        if constexpr (by_waves) {
            const Fold<T> wave = scan_wave(items, heads, op, carries, reaches_wave_start);
            if (lane_index() == 0) shared.folds[wave_index()] = wave;
        } else {
            HIPPRIM_UNROLL
            for (unsigned row = 0; row < Shape::rows; ++row)
                shared.folds[Shape::run_start(row) / Shape::run] = fold_run(items, heads, row, op);
        }
        block_barrier();
        if (wave_index() == 0) scan_parts(shared, op, carry_into_tile);
        block_barrier();
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const T outer =
                shared.folds[by_waves ? wave_index() : Shape::run_start(row) / Shape::run].value;
            if (!by_waves || (row == 0 && lane_index() == 0))
                carries[row] = outer;
            else if (reaches_wave_start >> row & 1)
                carries[row] = op(outer, carries[row]);
        }
        return carries;
    }

    template <class Op>
    HIPPRIM_FN static void finish_inclusive(Items& items, Heads heads, const Carries& carries,
                                            const Op& op) {
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Shape::run; ++i) {
                if (!is_head(heads, row, i))
                    items[row][i] = op(i == 0 ? carries[row] : items[row][i - 1], items[row][i]);
            }
        }
    }

    template <class Op>
    HIPPRIM_FN static void finish_exclusive(Items& items, Heads heads, const Carries& carries,
                                            const T& init, const Op& op) {
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            T earlier = init, operand = carries[row];
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Shape::run; ++i) {
                if (is_head(heads, row, i))
                    earlier = init;
                else
                    earlier = op(earlier, operand);
                operand = items[row][i];
                items[row][i] = earlier;
            }
        }
    }

private:
    HIPPRIM_FN static bool is_head(Heads heads, unsigned row, unsigned i) {
        return heads >> (row * Shape::run + i) & 1;
    }

    template <class Op>
    HIPPRIM_FN static Fold<T> fold_run(const Items& items, Heads heads, unsigned row,
                                       const Op& op) {
        Fold<T> fold{items[row][0], is_head(heads, row, 0)};
        HIPPRIM_UNROLL
        for (unsigned i = 1; i < Shape::run; ++i)
            append(fold, {items[row][i], is_head(heads, row, i)}, op);
        return fold;
    }

    // Finds the carries as far as they lie in this wave, and marks the rows where they go further
    // back.
    template <class Op>
    HIPPRIM_FN static Fold<T> scan_wave(const Items& items, Heads heads, const Op& op,
                                        Carries& carries, Heads& reaches_wave_start) {
        const unsigned lane = lane_index();
        Fold<T> wave{};
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const Fold<T> run = fold_run(items, heads, row, op);
            const LaneMask with_head = ballot(run.has_head);
            T through_run = wave_scan_segments(run.value, with_head, op);
            if (row > 0 && !(with_head & lanes_through(lane)))
                through_run = op(wave.value, through_run);
            carries[row] = select(lane == 0, wave.value, rotate_up(through_run));
            if (!wave.has_head && !(with_head & lanes_below(lane)))
                reaches_wave_start |= Heads(1) << row;
            wave = {broadcast(through_run, wave_size - 1), wave.has_head || with_head};
        }
        return wave;
    }

    template <class Op, class CarryIntoTile>
    HIPPRIM_FN static void scan_parts(Shared& shared, const Op& op, CarryIntoTile carry_into_tile) {
        constexpr unsigned lanes = parts < wave_size ? parts : wave_size, each = parts / lanes;
        const unsigned lane = lane_index();
        Fold<T>* const own = shared.folds + lane * each;
        Fold<T> fold{T(), true};
        if (lane < lanes) {
            fold = own[0];
            for (unsigned i = 1; i < each; ++i) append(fold, own[i], op);
        }
        const LaneMask with_head = ballot(fold.has_head);
        const T through_lane = wave_scan_segments<lanes>(fold.value, with_head, op);
        const T into_tile = carry_into_tile(Fold<T>{broadcast(through_lane, lanes - 1),
                                                    bool(with_head & lanes_through(lanes - 1))});
        const Fold<T> before_lane{rotate_up(through_lane), bool(with_head & lanes_below(lane))};
        if (lane >= lanes) return;
        Fold<T> running{into_tile, false};
        if (lane > 0) append(running, before_lane, op);
        for (unsigned i = 0; i < each; ++i) {
            const Fold<T> part = own[i];
            own[i].value = running.value;
            if (i + 1 < each) append(running, part, op);
        }
    }
};

HIPPRIM_END
