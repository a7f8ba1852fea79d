// Everything that crosses between Rust and C++. src/sys/abi.rs is generated from this file.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Launching ----

// A simulated GPU thread of the host back end.
typedef struct hipprim_host_thread {
    uint64_t block;
    uint32_t index;
    void* shared;
    uint32_t* wave_slots;  // 2 x 64 words, through which the lanes of this wave trade values
    void* scheduler;
    // Returns once the whole block, or this wave, has made the same call.
    void (*rendezvous)(const struct hipprim_host_thread* thread, int whole_block);
    void (*yield_cpu)(void);
} hipprim_host_thread;

typedef struct hipprim_launch {
    void* stream;
    uint64_t blocks;
    uint32_t threads;
    const void* params;   // the kernel's own struct, from below
    const void* functor;  // the state of its comparator, operator or equality
    const void* extra;    // an exclusive scan's initial value, or a hipprim_key_table
    // Host back end only: runs `body` once for each thread of the grid.
    int (*run_on_host)(const struct hipprim_launch* launch,
                       void (*body)(const struct hipprim_launch*, const hipprim_host_thread*),
                       size_t shared_bytes, size_t wave_size);
} hipprim_launch;

// ---- merge_sort ----

// What every step of a sort reads and writes.
typedef struct hipprim_sort_io {
    const void* keys_in;
    void* keys_out;         // null drops the keys
    const void* values_in;  // null, in the tile sort, stands for 0, 1, 2, ...
    void* values_out;
    uint64_t len;
    // The first step XORs built-in keys with this into ascending order, and the last back.
    uint64_t flip[2];
    uint32_t is_last;
    // Each (1 << sample_shift)th key written is copied to `samples`, unless that is null.
    uint32_t sample_shift;
    void* samples;
} hipprim_sort_io;

// A pass merges each group of `runs` sorted runs into one.
typedef struct hipprim_merge_pass {
    uint64_t run_len;
    uint32_t runs;
    uint32_t tile_len;
    uint32_t tiles_per_group;
    uint32_t tiles;
    uint64_t* splits;  // for each tile and run: how much of the run is used up by the tile's end
} hipprim_merge_pass;

typedef struct hipprim_sort_tiles_params {
    hipprim_sort_io io;
    uint64_t* flags;  // cleared here, for later steps to set
    uint64_t flag_words;
} hipprim_sort_tiles_params;

typedef struct hipprim_merge_params {
    hipprim_sort_io io;
    hipprim_merge_pass pass;
    // The rest is for users' comparators only.
    uint64_t* contradicted;  // set if the pass may have lost items
    uint32_t* claimed;       // the odd-even merge's: a bit for each place in the output
    uint32_t passes_before;
} hipprim_merge_params;

typedef struct hipprim_undo_pass_params {
    hipprim_sort_io io;
    const uint64_t* contradicted;
    uint32_t key_bytes;
    uint32_t value_bytes;
} hipprim_undo_pass_params;

typedef struct hipprim_partition_params {
    hipprim_merge_pass pass;
    const void* keys;
    uint64_t len;
    const void* samples;
    uint32_t sample_shift;
    uint32_t tiles_per_wave;
    uint64_t* report_unsorted;         // if not null: set unless each run follows on from the last
    const uint64_t* only_if_unsorted;  // if not null and clear: every tile is left empty
} hipprim_partition_params;

// Keys that stay where they are while their indices are sorted.
typedef struct hipprim_key_table {
    const void* keys;
    uint64_t len;
} hipprim_key_table;

// ---- scan_by_key ----

enum {
    HIPPRIM_LOOK_BACK_RADIX = 32,
    HIPPRIM_MAX_RUNS = 8,
    // The shape of the kernels that treat each item or word on its own.
    HIPPRIM_MAP_THREADS = 256,
    HIPPRIM_MAP_ITEMS = 4,
    HIPPRIM_REPEAT_TURNS = 16,
    HIPPRIM_REPEAT_ITEM_WORDS = 512,
};

// Keys as far as built-in equality cares.
typedef struct hipprim_key_column {
    const void* keys;
    uint32_t bytes;      // 0: there are no keys, and one segment
    uint32_t are_heads;  // each key is a byte that says whether a segment starts there
    uint64_t infinity;   // its bits for floats, 0 for integers
} hipprim_key_column;

typedef struct hipprim_scan_params {
    hipprim_key_column keys;
    const void* values;
    void* output;
    uint64_t len;
    uint32_t tiles;
    uint32_t exclusive;
    uint32_t* next_tile;  // zeroed before the first launch
    uint64_t* look_back;  // likewise
} hipprim_scan_params;

typedef struct hipprim_mark_heads_params {
    const void* keys;
    void* marks;  // 1 where a key differs from the one before it, else 0
    uint64_t len;
    uint32_t mark_bytes;
} hipprim_mark_heads_params;

// ---- Moving data ----

typedef struct hipprim_permute_params {
    const void* source;
    void* output;
    const void* indices;
    uint64_t len;    // of the indices
    uint64_t limit;  // the length of the array that they index
    uint64_t words_per_item;
    uint32_t word_bytes;
    uint32_t index_bytes;
    uint32_t scatter;
} hipprim_permute_params;

typedef struct hipprim_fill_params {
    void* output;
    uint64_t words;
    uint64_t word[2];
    uint32_t word_bytes;
    uint32_t count_up;  // writes 0, 1, 2, ... instead
} hipprim_fill_params;

typedef struct hipprim_repeat_params {
    void* output;
    uint64_t bytes;
    uint64_t item_bytes;
    uint64_t stride;             // 16-byte words that make a whole number of items
    const void* item_in_memory;  // if null, it is in `item`
    uint32_t item[HIPPRIM_REPEAT_ITEM_WORDS];
} hipprim_repeat_params;

// ---- The GPU runtime ----

typedef struct hipprim_device_info {
    char name[256];
    char arch[256];
    uint64_t memory_bytes;
    uint32_t multiprocessors;
    uint32_t is_integrated;
} hipprim_device_info;

// What `enter_device` found current on its thread.
typedef struct hipprim_device_before {
    void* context;
    int device;
    int was_replaced;
} hipprim_device_before;

// Each call returns the runtime's own code, 0 for success. Streams and events are its own handles.
typedef struct hipprim_runtime {
    int out_of_memory;
    const char* (*describe)(int code);
    int (*device_count)(int* count);
    int (*device_info)(int device, hipprim_device_info* info);
    int (*enter_device)(int device, hipprim_device_before* before);
    int (*leave_device)(const hipprim_device_before* before);  // only if it `was_replaced`
    int (*allocate)(void** memory, size_t bytes);
    int (*release)(void* memory);
    int (*copy)(void* to, const void* from, size_t bytes, void* stream);
    int (*clear)(void* memory, size_t bytes, void* stream);
    int (*stream_create)(void** stream);
    int (*stream_destroy)(void* stream);
    int (*stream_synchronize)(void* stream);
    int (*stream_is_capturing)(void* stream, int* capturing);
    int (*stream_wait)(void* stream, void* event);
    int (*event_create)(void** event, int timed);
    int (*event_destroy)(void* event);
    int (*event_record)(void* event, void* stream);
    int (*event_synchronize)(void* event);
    int (*event_elapsed)(float* milliseconds, void* start, void* end);
} hipprim_runtime;

#ifdef __cplusplus
}
#endif
