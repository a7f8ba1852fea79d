// What crosses between Rust and C++, but for each algorithm's own abi.h. src/sys/abi.rs is
// generated from them all.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Faults ----

// What a kernel can report, each with a position, a value and a limit.
enum {
    HIPPRIM_BAD_INDEX = 1,        // the limit is the length of the array that it indexes
    HIPPRIM_OFFSET_OUT_OF_RANGE,  // the same
    HIPPRIM_OFFSET_FALLS,         // the limit is the offset before it
    HIPPRIM_SHORT_OUTPUT,         // the value is the number of results, and the limit the room
    HIPPRIM_SUM_OVERFLOWS,
    // These are where a Rust functor would panic.
    HIPPRIM_DIVIDES_BY_ZERO,
    HIPPRIM_DIVISION_OVERFLOWS,
    HIPPRIM_INDEXES_OUT_OF_RANGE,  // as for a bad index, with no position
    HIPPRIM_TAKES_BAD_LOGARITHM,
    HIPPRIM_CLAMPS_BACKWARDS,

    HIPPRIM_SIGNED = 256,  // added to a cause whose value is signed
    HIPPRIM_FAULT_WORDS = 8,
};

// A stream's record of its first fault, as one launch writes it.
typedef struct hipprim_faults {
    uint64_t* claim;  // in device memory; null if the launch reports nothing
    uint64_t* words;  // in pinned host memory
    uint32_t site;    // tells Rust the call, and its operand or functor
} hipprim_faults;

// ---- Launching ----

enum { HIPPRIM_MOST_ARGUMENTS = 12 };

// What a map gets one of its parameters from.
typedef struct hipprim_argument {
    const void* items;  // null stands for each item's position
    uint64_t number;    // a table's length, or one more than the first bit of a column of bits
} hipprim_argument;

// A map over columns, which a kernel computes as it loads.
typedef struct hipprim_input {
    hipprim_argument arguments[HIPPRIM_MOST_ARGUMENTS];
    const void* map;  // its state
    hipprim_faults faults;
} hipprim_input;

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
    const void* params;          // the kernel's own struct
    const void* functor;         // the state of its comparator, operator or equality
    const void* extra;           // more of the functor, such as an initial value
    hipprim_faults faults;       // the functor's
    const hipprim_input* input;  // null unless the kernel reads a map
    // Host back end only: runs `body` once for each thread of the grid.
    int (*run_on_host)(const struct hipprim_launch* launch,
                       void (*body)(const struct hipprim_launch*, const hipprim_host_thread*),
                       size_t shared_bytes, size_t wave_size);
    // ROCm only: the kernel as the device has loaded it, and the runtime's `launch_kernel`.
    void* kernel;
    int (*run_on_amd)(const struct hipprim_launch* launch, uint32_t columns, uint32_t rows,
                      void** arguments);
} hipprim_launch;

// ---- What all algorithms share ----

enum {
    HIPPRIM_LOOK_BACK_RADIX = 32,
    HIPPRIM_LOOK_BACK_LEVELS = 7,  // for 2^32 tiles
    // In a block of a kernel that has no tile of its own.
    HIPPRIM_UNTILED_THREADS = 256,
    // The offsets that a thread checks at once.
    HIPPRIM_CHECK_BATCH = 8,
};

// An array of any of Rust's `Index` types.
typedef struct hipprim_indices {
    const void* items;
    uint32_t bytes;
    uint32_t is_signed;
} hipprim_indices;

// How many items a call works on: `most`, or fewer if there is a `count` on the device.
typedef struct hipprim_length {
    uint64_t most;
    hipprim_indices count;
} hipprim_length;

// Where a kernel's tiles get their ids and hand on their folds.
typedef struct hipprim_look_back {
    uint32_t* next_tile;  // 0 before and after the kernel; null if no tile waits for another
    uint64_t* trees;      // one for each row
    uint32_t tiles;       // in a row of the full length; a lone one needs no tree
    uint32_t stale;       // the greatest status that earlier kernels may have left in the trees
} hipprim_look_back;

// Segments that offsets mark out or, if there are none, rows.
typedef struct hipprim_segments {
    hipprim_indices offsets;
    hipprim_length count;
    uint64_t row_len;
    uint64_t row_stride;  // from the start of one row to that of the next
} hipprim_segments;

// A byte from each block that has checked the offsets, which is not 0 if it found a bad one.
typedef struct hipprim_verdicts {
    uint8_t* bytes;
    uint32_t count;  // a multiple of 8, or 0 if none are wanted
} hipprim_verdicts;

typedef struct hipprim_offsets_check {
    hipprim_faults faults;
    uint64_t array_len;
    uint32_t blocks;  // the launch's last ones do the check
    hipprim_verdicts verdicts;
} hipprim_offsets_check;

// What turns the bits of a built-in key into its rank in an order.
typedef struct hipprim_number_order {
    uint64_t flip[2];   // makes the order ascending
    uint64_t infinity;  // its bits for floats, 0 for integers
} hipprim_number_order;

// Items of any type, and the output that some of them are copied to.
typedef struct hipprim_moved_items {
    const void* items;
    void* output;   // may be null
    uint64_t room;  // the items that fit in it
    uint32_t word_bytes;
    uint32_t words_per_item;
} hipprim_moved_items;

// Keys as far as built-in equality cares.
typedef struct hipprim_key_column {
    const void* keys;
    uint32_t bytes;      // 0: there are no keys, and one segment
    uint32_t are_heads;  // each key is a byte that says whether a segment starts there
    uint64_t infinity;   // its bits for floats, 0 for integers
} hipprim_key_column;

// ---- The GPU runtime ----

typedef struct hipprim_device_info {
    char name[256];
    char arch[256];
    uint64_t memory_bytes;
    uint32_t multiprocessors;
    uint32_t is_integrated;
    uint32_t pci_address[3];  // its domain, bus and device, which the partitions of a card share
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
    int (*allocate_pinned)(void** memory, size_t bytes);
    int (*release_pinned)(void* memory);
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
    // Only HIP has the rest.
    int (*version)(int* version);
    int (*load_code)(void** module, const void* elf);  // for the current device
    int (*find_kernel)(void** kernel, void* module, const char* name);
    int (*launch_kernel)(const hipprim_launch* launch, uint32_t columns, uint32_t rows,
                         void** arguments);
} hipprim_runtime;

#ifdef __cplusplus
}
#endif
