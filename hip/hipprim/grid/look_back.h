// Decoupled look-back over a fixed tree, which gives floats the same bits on every run.
//
// Each tile publishes its own fold, and the last tile under a node of the tree publishes that
// node's. The carry into a tile is the fold of its earlier siblings, then of its parent's, and so
// on up until one holds a segment head. What is combined with what never depends on timing, and no
// tile waits for more than one other per level.
#pragma once

#include "hipprim/thread/operators.h"
#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

template <class T>
class LookBack {
    static constexpr unsigned radix = HIPPRIM_LOOK_BACK_RADIX, words = registers_of<T>;

    // Each 64-bit word carries its own status beside 32 bits of the fold, so no fence is needed.
    // Statuses count on from those of earlier kernels, so a tree need not be cleared in between.
    enum Status : u32 { unpublished, open, with_head };

    struct Node {
        u64* level;
        u32 index;
        u32 nodes_in_level;

        HIPPRIM_FN Node parent() const {
            return {level + u64(nodes_in_level) * words, index / radix,
                    (nodes_in_level - 1) / radix + 1};
        }
        HIPPRIM_FN unsigned earlier_siblings() const { return index % radix; }
        HIPPRIM_FN u64* sibling(unsigned which) const {
            return level + u64(index / radix * radix + which) * words;
        }
    };

    // What this lane has seen so far of its own one of a node's earlier siblings.
    struct Seen {
        T value{};
        Status status = unpublished;
    };

public:
    // A tree holds each level's nodes in turn, from the tiles up. It has room for two for each
    // tile.
    HIPPRIM_FN explicit LookBack(const hipprim_look_back& memory, u32 row = 0)
        : tree(memory.trees + u64(row * memory.tiles) * 2 * words),
          tiles(memory.tiles),
          stale(memory.stale) {}

    // Called by one whole wave. Tile 0 starts with a head, and gets no meaningful carry. Nor does
    // a tile that does not want one, which then seldom has to wait.
    template <class Op>
    HIPPRIM_FN T exchange(u32 tile, Fold<T> node_fold, const Op& op,
                          bool wants_carry = true) const {
        return climb(tile, node_fold, op, wants_carry, [&](T value, unsigned first, unsigned end) {
            const unsigned lane = lane_index(),
                           reach = lane >= first && lane < end ? lane - first : 0;
            if (first + 1 < end) value = wave_scan<radix>(value, reach, op);
            return broadcast(value, end - 1);
        });
    }

    // This is the exchange for a MonotoneSum. Siblings are added one by one, so that each starts
    // where the last one's outputs ended. `note` is told each level's carry, from the lowest up.
    template <class Note>
    HIPPRIM_FN void exchange_by_level(u32 tile, Fold<T> node_fold, Note note) const {
        climb(tile, node_fold, Sum(), true, [&](T value, unsigned first, unsigned end) {
            constexpr unsigned batch = 8;
            T sum = -0.0;
            if (lane_index() < first || lane_index() >= end) value = sum;
            HIPPRIM_NO_UNROLL
            for (unsigned lane = first / batch * batch; lane < end; lane += batch) {
                HIPPRIM_UNROLL
                for (unsigned i = 0; i < batch; ++i) sum += broadcast(value, lane + i);
            }
            note(sum);
            return sum;
        });
    }

private:
    // `fold_lanes(value, first, end)` folds the values of those lanes, for the whole wave.
    template <class Op, class FoldLanes>
    HIPPRIM_FN T climb(u32 tile, Fold<T> node_fold, const Op& op, bool wants_carry,
                       FoldLanes fold_lanes) const {
        if (tiles == 1) return T();
        // With no head in this tile there is likely none nearby, so the next level is needed too.
        const bool polls_ahead = !node_fold.has_head;
        Fold<T> carry{};
        bool has_carry = false, is_last_tile_of_node = true;
        Seen here, above;
        for (Node node{tree, tile, tiles};; node = node.parent(), here = above, above = {}) {
            const unsigned siblings = node.earlier_siblings();
            if (is_last_tile_of_node && lane_index() == 0)
                publish(node.sibling(siblings), node_fold);
            is_last_tile_of_node &= siblings == radix - 1;
            if (!is_last_tile_of_node && !wants_carry) return T();
            if (siblings > 0 && !carry.has_head && (wants_carry || !node_fold.has_head)) {
                for (unsigned polls = 0; !has_enough(here, siblings); ++polls) {
                    if (polls > 0) pause();
                    poll(node, here);
                    if (polls_ahead) poll(node.parent(), above);
                }
                const Fold<T> earlier{fold_lanes(here.value, first_needed(here), siblings),
                                      ballot(here.status == with_head) != 0};
                carry = has_carry ? joined(earlier, carry, op) : earlier;
                has_carry = true;
                if (is_last_tile_of_node) node_fold = joined(earlier, node_fold, op);
            }
            if (!is_last_tile_of_node && (carry.has_head || node.index < radix)) return carry.value;
        }
    }

    template <class Op>
    HIPPRIM_FN static Fold<T> joined(Fold<T> earlier, const Fold<T>& later, const Op& op) {
        append(earlier, later, op);
        return earlier;
    }

    HIPPRIM_FN void publish(u64* node, const Fold<T>& fold) const {
        const u64 status = stale + (fold.has_head ? with_head : open);
        move_words(fold.value, [&](u32 word) {
            store_relaxed(node++, status << 32 | word);
            return word;
        });
    }

    HIPPRIM_FN void poll(const Node& node, Seen& seen) const {
        if (lane_index() >= node.earlier_siblings() || seen.status != unpublished) return;
        const u64* next = node.sibling(lane_index());
        u32 status = ~0u;
        seen.value = move_words(seen.value, [&](u32) {
            const u64 word = load_relaxed(next++);
            status = lesser(status, u32(word >> 32));
            return u32(word);
        });
        seen.status = Status(status - lesser(status, stale));
    }

    // Only the siblings from the last head on are needed.
    HIPPRIM_FN static unsigned first_needed(const Seen& seen) {
        return highest_bit(LaneMask(ballot(seen.status == with_head) | 1));
    }

    HIPPRIM_FN static bool has_enough(const Seen& seen, unsigned siblings) {
        const unsigned first = first_needed(seen);
        return (ballot(seen.status == unpublished) & lanes_below(siblings)) >> first == 0;
    }

    u64* const tree;
    const u32 tiles, stale;
};

HIPPRIM_END
