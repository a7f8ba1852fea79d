// Decoupled look-back over a fixed tree, which gives floats the same bits on every run.
//
// Each tile publishes its own fold, and the last tile under a node of the tree publishes that
// node's. The carry into a tile is the fold of its earlier siblings, then of its parent's, and so
// on up until one holds a segment head. What is combined with what never depends on timing, and no
// tile waits for more than one other per level.
#pragma once

#include "hipprim/wave/scan.h"

HIPPRIM_BEGIN

template <class T>
class LookBack {
    static constexpr unsigned radix = HIPPRIM_LOOK_BACK_RADIX, words = registers_of<T>;

    // Each 64-bit word carries its own status beside 32 bits of the fold, so no fence is needed.
    enum Status : u32 { unpublished, open, with_head };

public:
    // `tree` is zeroed, and holds each level's nodes in turn, from the tiles up.
    HIPPRIM_FN LookBack(u64* tree, u32 tiles) : tree(tree), tiles(tiles) {}

    // Called by one whole wave. Tile 0 starts with a head, and gets no meaningful carry.
    template <class Op>
    HIPPRIM_FN T exchange(u32 tile, Fold<T> node_fold, const Op& op) const {
        Fold<T> carry{};
        bool has_carry = false, is_last_tile_of_node = true;
        u64* level = tree;
        for (u32 node = tile, nodes = tiles;; node /= radix) {
            if (is_last_tile_of_node && lane_index() == 0)
                publish(level + u64(node) * words, node_fold);
            const unsigned siblings = node % radix;
            is_last_tile_of_node &= siblings == radix - 1;
            if (siblings > 0 && !carry.has_head) {
                const Fold<T> earlier =
                    fold_siblings(level + u64(node - siblings) * words, siblings, op);
                carry = has_carry ? joined(earlier, carry, op) : earlier;
                has_carry = true;
                if (is_last_tile_of_node) node_fold = joined(earlier, node_fold, op);
            }
            if (!is_last_tile_of_node && (carry.has_head || node < radix)) return carry.value;
            level += u64(nodes) * words;
            nodes = (nodes - 1) / radix + 1;
        }
    }

private:
    template <class Op>
    HIPPRIM_FN static Fold<T> joined(Fold<T> earlier, const Fold<T>& later, const Op& op) {
        append(earlier, later, op);
        return earlier;
    }

    HIPPRIM_FN static void publish(u64* node, const Fold<T>& fold) {
        const u64 status = fold.has_head ? with_head : open;
        move_words(fold.value, [&](u32 word) {
            store_relaxed(node++, status << 32 | word);
            return word;
        });
    }

    HIPPRIM_FN static Status read(const u64* node, T& value) {
        u32 status = with_head;
        value = move_words(value, [&](u32) {
            const u64 word = load_relaxed(node++);
            status = lesser(status, u32(word >> 32));
            return u32(word);
        });
        return Status(status);
    }

    // Waits only for the siblings from the last head on.
    template <class Op>
    HIPPRIM_FN static Fold<T> fold_siblings(const u64* first, unsigned count, const Op& op) {
        const unsigned lane = lane_index();
        T value{};
        Status status = unpublished;
        for (;; pause()) {
            if (lane < count && status == unpublished) status = read(first + lane * words, value);
            const LaneMask heads = ballot(status == with_head);
            const unsigned start = highest_bit(LaneMask(heads | 1));
            const bool is_needed = lane >= start && lane < count;
            if (ballot(is_needed && status == unpublished)) continue;
            if (start + 1 < count)
                value = wave_scan<radix>(value, is_needed ? lane - start : 0, op);
            return {broadcast(value, count - 1), heads != 0};
        }
    }

    u64* const tree;
    const u32 tiles;
};

HIPPRIM_END
