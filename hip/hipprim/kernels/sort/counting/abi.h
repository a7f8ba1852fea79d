// The parameters of the kernels that count built-in keys into buckets.
#pragma once

#include "../segments/abi.h"

enum {
    HIPPRIM_DIGIT_BITS = 8,
    HIPPRIM_DIGITS = 1 << HIPPRIM_DIGIT_BITS,
    HIPPRIM_MOST_LEVELS = 8,
    // The widths of a digit: how many ranks its keys may have.
    HIPPRIM_ONE_RANK = 0,
    HIPPRIM_FEW_RANKS = 1,  // so few that the next level can give each a digit
    HIPPRIM_WIDE = 2,
    // What SpreadTiles has made of a tile.
    HIPPRIM_UNTRIED = 0,
    HIPPRIM_CROWDED = 1,
    HIPPRIM_DONE = 2,
    // SpreadTiles tries one of so many tiles before the others.
    HIPPRIM_TILES_PER_TRIAL = 16,
    // The sides on which keys and values may lie.
    HIPPRIM_INPUT_SIDE = 0,
    HIPPRIM_OUTPUT_SIDE = 1,
    HIPPRIM_OTHER_SIDE = 2,
};

// How a part's keys get their digits: see digit_map.h.
typedef struct hipprim_digit_map {
    uint64_t least;
    uint64_t span;
    uint32_t shift;
    uint32_t scale;
    uint32_t depth;  // of the tree of splitters, or 0 if the digits divide the span evenly
    uint32_t may_be_sorted;
} hipprim_digit_map;

// A bucket that is too long for a tile, and that the next level will split.
typedef struct hipprim_long_bucket {
    uint64_t first;
    uint64_t len;
} hipprim_long_bucket;

// A stretch of keys that the current level splits into a bucket for each digit.
typedef struct hipprim_part {
    hipprim_digit_map map;
    uint64_t first;
    uint64_t len;
    uint64_t is_unsorted;
    uint64_t misled_above;  // the count of a wide digit that shows the sample to have misled
    uint32_t first_chunk;
    uint64_t counts[HIPPRIM_DIGITS];
    uint8_t widths[HIPPRIM_DIGITS];
} hipprim_part;

// Up to a few tiles of one part, which one block counts.
typedef struct hipprim_chunk {
    uint64_t first;
    uint32_t count;  // 0 if the part is not to be moved
    uint32_t part;
} hipprim_chunk;

// Whole buckets that one block sorts and brings to the output.
typedef struct hipprim_last_tile {
    uint64_t first;
    uint32_t count;
    uint16_t side;
    uint16_t needs_sort;
    uint64_t outcome;
} hipprim_last_tile;

// The lengths of the lists that the kernels hand on.
typedef struct hipprim_list_lengths {
    uint32_t parts[HIPPRIM_MOST_LEVELS];
    uint32_t chunks[HIPPRIM_MOST_LEVELS];
    uint64_t last_tiles;
} hipprim_list_lengths;

// The last step's tiles. Keys of up to 2 bytes need no such step, and have none.
typedef struct hipprim_last_tiles {
    hipprim_last_tile* list;
    uint32_t tile_len;
    uint32_t starts_in_place;  // so that the input side is the output side
} hipprim_last_tiles;

// One level.
typedef struct hipprim_count_params {
    hipprim_sort_side from;  // null values stand for each item's position
    hipprim_sort_side to;
    hipprim_length length;
    uint64_t flip;      // makes the order ascending
    uint64_t infinity;  // its bits for floats, 0 for integers
    hipprim_list_lengths* lengths;
    hipprim_long_bucket* long_buckets;
    hipprim_part* parts;
    void* splitters;  // a key for each part and digit
    hipprim_chunk* chunks;
    uint64_t* by_chunk;  // for each chunk and digit: its count, and later its place in the output
    uint16_t* by_tile;   // for each tile and digit: its count in the chunk's earlier tiles
    hipprim_last_tiles last_tiles;
    hipprim_long_list merged;  // the long buckets that no level splits
    uint64_t split_above;      // the longest bucket that the next level leaves alone
    uint64_t one_level_reach;  // the longest part that one level is meant to split into tiles
    uint32_t tile_len;
    uint32_t tiles_per_chunk;
    uint32_t level;
    uint32_t levels_left;  // this one among them
    uint32_t from_side;
    uint32_t to_side;
    uint32_t blocks_per_part;  // of PlaceDigits
} hipprim_count_params;

typedef struct hipprim_finish_params {
    hipprim_sort_side input;  // null values stand for each item's position
    hipprim_sort_side output;
    hipprim_sort_side other;
    uint64_t flip;
    uint64_t infinity;
    const hipprim_list_lengths* lengths;
    hipprim_last_tiles last_tiles;
    uint32_t drops_keys;
} hipprim_finish_params;
