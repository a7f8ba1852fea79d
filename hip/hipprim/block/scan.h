// The segmented scan of a tile that a block holds in registers.
#pragma once

#include "hipprim/block/register_tile.h"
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
    // Each wave's or run's fold, until the first wave replaces it with the carry into it.
    struct Shared {
        Fold<T> folds[parts];
    };

    // The first wave calls `carry_into_tile` with the fold of the whole tile. A block that only
    // hands that on can do without results, and then the carry is never used.
    template <class Op, class CarryIntoTile>
    HIPPRIM_FN static void inclusive(Items& items, Heads heads, const Op& op, Shared& shared,
                                     CarryIntoTile carry_into_tile, bool wants_results = true) {
        unsigned before_waves_head = 0;
        if constexpr (by_waves) {
            const Fold<T> wave = scan_wave(items, heads, op, before_waves_head);
            if (lane_index() == 0) shared.folds[wave_index()] = wave;
        } else {
            HIPPRIM_UNROLL
            for (unsigned row = 0; row < Shape::rows; ++row)
                shared.folds[part_of(row)] = scan_run(items[row], heads_in(heads, row), op);
        }
        block_barrier();
        if (wave_index() == 0) scan_parts(shared, op, carry_into_tile, wants_results);
        if (!wants_results) return;
        block_barrier();
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const int before_head = by_waves ? int(before_waves_head - row * Shape::run)
                                             : count_before_head(heads_in(heads, row), Shape::run);
            if (by_waves && !ballot(before_head > 0)) break;
            add_carry(items[row], before_head, shared.folds[part_of(row)].value, op);
        }
    }

    // Follows `inclusive`: moves each result on by one place, behind the `init` of `folding`.
    template <class Folding>
    HIPPRIM_FN static void make_exclusive(Items& items, Heads heads, Folding& folding,
                                          const Shared& shared) {
        shift_results(items, heads, folding,
                      [&](unsigned row) { return shared.folds[part_of(row)].value; });
    }

protected:
    using Run = Array<T, Shape::run>;

    // `before_part(row)` is the result before the wave or run that holds this thread's row.
    template <class Folding, class BeforePart>
    HIPPRIM_FN static void shift_results(Items& items, Heads heads, Folding& folding,
                                         BeforePart before_part) {
        T last_of_row_before = before_part(0);
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const T last = items[row][Shape::run - 1];
            T previous = before_part(row);
            if constexpr (by_waves) previous = from_lane_before(last, last_of_row_before);
            last_of_row_before = last;
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Shape::run; ++i) {
                const T own = items[row][i];
                if (heads_in(heads, row) >> i & 1)
                    items[row][i] = folding.init();
                else
                    items[row][i] = folding.after_init(previous);
                previous = own;
            }
        }
    }

    HIPPRIM_FN static unsigned part_of(unsigned row) {
        return by_waves ? wave_index() : Shape::run_start(row) / Shape::run;
    }

    HIPPRIM_FN static Heads heads_in(Heads heads, unsigned row) {
        return heads >> (row * Shape::run) & ~Heads(0) >> (8 * sizeof(Heads) - Shape::run);
    }

    template <class Op>
    HIPPRIM_FN static Fold<T> scan_run(Run& run, Heads heads, const Op& op) {
        HIPPRIM_UNROLL
        for (unsigned i = 1; i < Shape::run; ++i) {
            if (!(heads >> i & 1)) run[i] = op(run[i - 1], run[i]);
        }
        return {run[Shape::run - 1], heads != 0};
    }

    HIPPRIM_FN static int count_before_head(Heads heads, unsigned count) {
        return heads ? lowest_bit(heads) : count;
    }

    template <class Op>
    HIPPRIM_FN static void add_carry(Run& run, int count, const T carry, const Op& op) {
        HIPPRIM_UNROLL
        for (int i = 0; i < int(Shape::run); ++i) {
            if (i < count) run[i] = op(carry, run[i]);
        }
    }

private:
    // Scans in place as if the input began with this wave, so that nothing but the items need stay
    // in registers while the block waits for its carry. Counts this thread's items before the
    // wave's first head.
    template <class Op>
    HIPPRIM_FN static Fold<T> scan_wave(Items& items, Heads heads, const Op& op,
                                        unsigned& before_head) {
        const unsigned lane = lane_index();
        Fold<T> wave{};
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Shape::rows; ++row) {
            const Fold<T> run = scan_run(items[row], heads_in(heads, row), op);
            const LaneMask with_head = ballot(run.has_head);
            T through_run = wave_scan_segments(run.value, with_head, op);
            if (row > 0 && !(with_head & lanes_through(lane)))
                through_run = op(wave.value, through_run);
            const T carry = choose(lane == 0, wave.value, rotate_up(through_run));
            const int open = count_before_head(heads_in(heads, row), Shape::run);
            add_carry(items[row], row == 0 && lane == 0 ? 0 : open, carry, op);
            if (!wave.has_head && !(with_head & lanes_below(lane))) before_head += open;
            wave = {broadcast(through_run, wave_size - 1), wave.has_head || with_head};
        }
        return wave;
    }

    template <class Op, class CarryIntoTile>
    HIPPRIM_FN static void scan_parts(Shared& shared, const Op& op, CarryIntoTile carry_into_tile,
                                      bool wants_results) {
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
        if (lane >= lanes || !wants_results) return;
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
