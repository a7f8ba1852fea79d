// The parameters of the segmented sort's kernels.
#pragma once

#include "../../../../abi.h"

enum {
    HIPPRIM_LEVELS_PER_PASS = 3,
    HIPPRIM_MOST_PASSES = 11,  // for 2^32 tiles
};

// Whole segments that one block sorts together.
typedef struct hipprim_packed_tile {
    uint64_t first;
    uint64_t count;
    uint64_t first_segment;
    uint64_t segments;
} hipprim_packed_tile;

// One tile of a segment that is too long for that.
typedef struct hipprim_long_tile {
    uint64_t segment_start;
    uint64_t segment_len;
    uint32_t index;   // among the segment's tiles, which are listed in order
    uint32_t levels;  // of merges that they need
} hipprim_long_tile;

// All is zero before the first launch.
typedef struct hipprim_long_segments {
    uint64_t tiles;
    uint64_t contradicted;                     // set if a user's comparator may have lost items
    uint64_t needs_pass[HIPPRIM_MOST_PASSES];  // by the passes after it
} hipprim_long_segments;

// The tiles of the long segments.
typedef struct hipprim_long_list {
    hipprim_long_segments* header;  // null if there can be none
    hipprim_long_tile* tiles;
    uint64_t room;  // for tiles, which only bad offsets can exceed
    uint32_t tile_len;
} hipprim_long_list;

typedef struct hipprim_sort_side {
    void* keys;
    void* values;
} hipprim_sort_side;

typedef struct hipprim_segment_sort_params {
    hipprim_segments segments;
    hipprim_offsets_check check;
    hipprim_length length;
    hipprim_sort_side input;  // null values stand for each item's position in its segment
    hipprim_sort_side output;
    hipprim_sort_side other;  // merge passes go to and fro between this and the output
    uint64_t flip[2];         // makes a built-in order ascending
    // The segments that start in one window of the input make two packed tiles, perhaps empty.
    uint64_t window_len;
    uint64_t windows;
    hipprim_packed_tile* packed_tiles;  // each window's first, and then each one's second
    uint64_t rows_per_window;           // not 0 if a window is a tile of rows, and needs no packing

    hipprim_long_list merged;
    uint64_t* splits;  // for each long tile and run: how much of the run is used up by its end
    uint32_t passes_after;
    uint32_t key_bytes;
    uint32_t value_bytes;
} hipprim_segment_sort_params;
