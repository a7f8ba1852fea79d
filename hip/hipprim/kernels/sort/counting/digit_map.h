// Which digit a key of a part gets. A later key never gets an earlier digit, and keys that tie
// share one.
//
// Where the keys lie evenly, the digits divide their span evenly, and a key outside the span gets
// the first or the last. Otherwise a key's digit is the number of splitters that do not exceed it.
// The splitters form a binary tree, in which node `n` has the children `2n` and `2n + 1`.
#pragma once

#include "hipprim/kernels/sort/counting/abi.h"
#include "hipprim/thread/key_ranks.h"

HIPPRIM_BEGIN

// Narrower keys are split a byte at a time, and need no sample.
template <class Key>
constexpr bool is_sampled = sizeof(Key) > 2;

template <class Key>
class DigitMap {
    using Rank = RankOf<Key>;

public:
    using Tree = Array<Rank, is_sampled<Key> ? HIPPRIM_DIGITS : 1>;

    HIPPRIM_FN explicit DigitMap(const hipprim_digit_map& map) : map(map) {}

    HIPPRIM_FN static Tree& tree_of(const hipprim_count_params& params, u64 part) {
        return static_cast<Tree*>(params.splitters)[part];
    }

    // Called by the whole block.
    HIPPRIM_FN void load_tree(const hipprim_count_params& params, u32 part, Tree& tree) const {
        if (!has_tree()) return;
        const unsigned node = thread_index();
        if (node < HIPPRIM_DIGITS) tree[node] = tree_of(params, part)[node];
        block_barrier();
    }

    template <unsigned Count>
    HIPPRIM_FN Array<u32, Count> of(const Array<Rank, Count>& ranks, const Tree& tree) const {
        return has_tree() ? by_tree(ranks, tree) : evenly(ranks);
    }

    template <unsigned Count>
    HIPPRIM_FN Array<u32, Count> evenly(const Array<Rank, Count>& ranks) const {
        const Rank least = Rank(map.least);
        Array<u32, Count> digits;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) {
            if constexpr (is_sampled<Key>) {
                const Rank above = lesser(greater(ranks[i], least) - least, Rank(map.span));
                digits[i] = u32(u64(leading_word(above, map.shift)) * map.scale >> 32);
            } else {
                digits[i] = ranks[i] >> map.shift & (HIPPRIM_DIGITS - 1);
            }
        }
        return digits;
    }

private:
    HIPPRIM_FN bool has_tree() const { return is_sampled<Key> && uniform(map.depth) > 0; }

    // Nodes are counted in bytes, which saves an instruction at each step.
    template <unsigned Count>
    HIPPRIM_FN Array<u32, Count> by_tree(const Array<Rank, Count>& ranks, const Tree& tree) const {
        constexpr u32 node_bytes = sizeof(Rank);
        const unsigned depth = uniform(map.depth);
        const Rank root = tree[is_sampled<Key>];
        Array<u32, Count> nodes;
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) nodes[i] = (ranks[i] < root ? 2 : 3) * node_bytes;
        HIPPRIM_NO_UNROLL
        for (unsigned step = 1; step < depth; ++step) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Count; ++i) {
                const Rank splitter =
                    load_aligned<Rank>(reinterpret_cast<const char*>(&tree) + nodes[i]);
                nodes[i] = 2 * nodes[i] + (ranks[i] < splitter ? 0 : node_bytes);
            }
        }
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Count; ++i) nodes[i] = nodes[i] / node_bytes - (1 << depth);
        return nodes;
    }

    const hipprim_digit_map map;
};

HIPPRIM_END
