// After a change to any abi.h: cargo run -p hipprim-bindings > src/sys/abi.rs

pub const HIPPRIM_BAD_INDEX: _bindgen_ty_1 = 1;
pub const HIPPRIM_OFFSET_OUT_OF_RANGE: _bindgen_ty_1 = 2;
pub const HIPPRIM_OFFSET_FALLS: _bindgen_ty_1 = 3;
pub const HIPPRIM_SHORT_OUTPUT: _bindgen_ty_1 = 4;
pub const HIPPRIM_SUM_OVERFLOWS: _bindgen_ty_1 = 5;
pub const HIPPRIM_DIVIDES_BY_ZERO: _bindgen_ty_1 = 6;
pub const HIPPRIM_DIVISION_OVERFLOWS: _bindgen_ty_1 = 7;
pub const HIPPRIM_INDEXES_OUT_OF_RANGE: _bindgen_ty_1 = 8;
pub const HIPPRIM_TAKES_BAD_LOGARITHM: _bindgen_ty_1 = 9;
pub const HIPPRIM_CLAMPS_BACKWARDS: _bindgen_ty_1 = 10;
pub const HIPPRIM_SIGNED: _bindgen_ty_1 = 256;
pub const HIPPRIM_FAULT_WORDS: _bindgen_ty_1 = 8;
pub type _bindgen_ty_1 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_faults {
    pub claim: *mut u64,
    pub words: *mut u64,
    pub site: u32,
}
pub const HIPPRIM_MOST_ARGUMENTS: _bindgen_ty_2 = 12;
pub type _bindgen_ty_2 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_argument {
    pub items: *const ::std::os::raw::c_void,
    pub number: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_input {
    pub arguments: [hipprim_argument; 12usize],
    pub map: *const ::std::os::raw::c_void,
    pub faults: hipprim_faults,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_host_thread {
    pub block: u64,
    pub index: u32,
    pub shared: *mut ::std::os::raw::c_void,
    pub wave_slots: *mut u32,
    pub scheduler: *mut ::std::os::raw::c_void,
    pub rendezvous: ::std::option::Option<
        unsafe extern "C" fn(
            thread: *const hipprim_host_thread,
            whole_block: ::std::os::raw::c_int,
        ),
    >,
    pub yield_cpu: ::std::option::Option<unsafe extern "C" fn()>,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_launch {
    pub stream: *mut ::std::os::raw::c_void,
    pub blocks: u64,
    pub threads: u32,
    pub params: *const ::std::os::raw::c_void,
    pub functor: *const ::std::os::raw::c_void,
    pub extra: *const ::std::os::raw::c_void,
    pub faults: hipprim_faults,
    pub input: *const hipprim_input,
    pub run_on_host: ::std::option::Option<
        unsafe extern "C" fn(
            launch: *const hipprim_launch,
            body: ::std::option::Option<
                unsafe extern "C" fn(arg1: *const hipprim_launch, arg2: *const hipprim_host_thread),
            >,
            shared_bytes: usize,
            wave_size: usize,
        ) -> ::std::os::raw::c_int,
    >,
    pub kernel: *mut ::std::os::raw::c_void,
    pub run_on_amd: ::std::option::Option<
        unsafe extern "C" fn(
            launch: *const hipprim_launch,
            columns: u32,
            rows: u32,
            arguments: *mut *mut ::std::os::raw::c_void,
        ) -> ::std::os::raw::c_int,
    >,
}
pub const HIPPRIM_LOOK_BACK_RADIX: _bindgen_ty_3 = 32;
pub const HIPPRIM_LOOK_BACK_LEVELS: _bindgen_ty_3 = 7;
pub const HIPPRIM_UNTILED_THREADS: _bindgen_ty_3 = 256;
pub const HIPPRIM_CHECK_BATCH: _bindgen_ty_3 = 8;
pub type _bindgen_ty_3 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_indices {
    pub items: *const ::std::os::raw::c_void,
    pub bytes: u32,
    pub is_signed: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_length {
    pub most: u64,
    pub count: hipprim_indices,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_look_back {
    pub next_tile: *mut u32,
    pub trees: *mut u64,
    pub tiles: u32,
    pub stale: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_segments {
    pub offsets: hipprim_indices,
    pub count: hipprim_length,
    pub row_len: u64,
    pub row_stride: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_verdicts {
    pub bytes: *mut u8,
    pub count: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_offsets_check {
    pub faults: hipprim_faults,
    pub array_len: u64,
    pub blocks: u32,
    pub verdicts: hipprim_verdicts,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_number_order {
    pub flip: [u64; 2usize],
    pub infinity: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_moved_items {
    pub items: *const ::std::os::raw::c_void,
    pub output: *mut ::std::os::raw::c_void,
    pub room: u64,
    pub word_bytes: u32,
    pub words_per_item: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_key_column {
    pub keys: *const ::std::os::raw::c_void,
    pub bytes: u32,
    pub are_heads: u32,
    pub infinity: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_device_info {
    pub name: [::std::os::raw::c_char; 256usize],
    pub arch: [::std::os::raw::c_char; 256usize],
    pub memory_bytes: u64,
    pub multiprocessors: u32,
    pub is_integrated: u32,
    pub pci_address: [u32; 3usize],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_device_before {
    pub context: *mut ::std::os::raw::c_void,
    pub device: ::std::os::raw::c_int,
    pub was_replaced: ::std::os::raw::c_int,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_runtime {
    pub out_of_memory: ::std::os::raw::c_int,
    pub describe: ::std::option::Option<
        unsafe extern "C" fn(code: ::std::os::raw::c_int) -> *const ::std::os::raw::c_char,
    >,
    pub device_count: ::std::option::Option<
        unsafe extern "C" fn(count: *mut ::std::os::raw::c_int) -> ::std::os::raw::c_int,
    >,
    pub device_info: ::std::option::Option<
        unsafe extern "C" fn(
            device: ::std::os::raw::c_int,
            info: *mut hipprim_device_info,
        ) -> ::std::os::raw::c_int,
    >,
    pub enter_device: ::std::option::Option<
        unsafe extern "C" fn(
            device: ::std::os::raw::c_int,
            before: *mut hipprim_device_before,
        ) -> ::std::os::raw::c_int,
    >,
    pub leave_device: ::std::option::Option<
        unsafe extern "C" fn(before: *const hipprim_device_before) -> ::std::os::raw::c_int,
    >,
    pub allocate: ::std::option::Option<
        unsafe extern "C" fn(
            memory: *mut *mut ::std::os::raw::c_void,
            bytes: usize,
        ) -> ::std::os::raw::c_int,
    >,
    pub release: ::std::option::Option<
        unsafe extern "C" fn(memory: *mut ::std::os::raw::c_void) -> ::std::os::raw::c_int,
    >,
    pub allocate_pinned: ::std::option::Option<
        unsafe extern "C" fn(
            memory: *mut *mut ::std::os::raw::c_void,
            bytes: usize,
        ) -> ::std::os::raw::c_int,
    >,
    pub release_pinned: ::std::option::Option<
        unsafe extern "C" fn(memory: *mut ::std::os::raw::c_void) -> ::std::os::raw::c_int,
    >,
    pub copy: ::std::option::Option<
        unsafe extern "C" fn(
            to: *mut ::std::os::raw::c_void,
            from: *const ::std::os::raw::c_void,
            bytes: usize,
            stream: *mut ::std::os::raw::c_void,
        ) -> ::std::os::raw::c_int,
    >,
    pub clear: ::std::option::Option<
        unsafe extern "C" fn(
            memory: *mut ::std::os::raw::c_void,
            bytes: usize,
            stream: *mut ::std::os::raw::c_void,
        ) -> ::std::os::raw::c_int,
    >,
    pub stream_create: ::std::option::Option<
        unsafe extern "C" fn(stream: *mut *mut ::std::os::raw::c_void) -> ::std::os::raw::c_int,
    >,
    pub stream_destroy: ::std::option::Option<
        unsafe extern "C" fn(stream: *mut ::std::os::raw::c_void) -> ::std::os::raw::c_int,
    >,
    pub stream_synchronize: ::std::option::Option<
        unsafe extern "C" fn(stream: *mut ::std::os::raw::c_void) -> ::std::os::raw::c_int,
    >,
    pub stream_is_capturing: ::std::option::Option<
        unsafe extern "C" fn(
            stream: *mut ::std::os::raw::c_void,
            capturing: *mut ::std::os::raw::c_int,
        ) -> ::std::os::raw::c_int,
    >,
    pub stream_wait: ::std::option::Option<
        unsafe extern "C" fn(
            stream: *mut ::std::os::raw::c_void,
            event: *mut ::std::os::raw::c_void,
        ) -> ::std::os::raw::c_int,
    >,
    pub event_create: ::std::option::Option<
        unsafe extern "C" fn(
            event: *mut *mut ::std::os::raw::c_void,
            timed: ::std::os::raw::c_int,
        ) -> ::std::os::raw::c_int,
    >,
    pub event_destroy: ::std::option::Option<
        unsafe extern "C" fn(event: *mut ::std::os::raw::c_void) -> ::std::os::raw::c_int,
    >,
    pub event_record: ::std::option::Option<
        unsafe extern "C" fn(
            event: *mut ::std::os::raw::c_void,
            stream: *mut ::std::os::raw::c_void,
        ) -> ::std::os::raw::c_int,
    >,
    pub event_synchronize: ::std::option::Option<
        unsafe extern "C" fn(event: *mut ::std::os::raw::c_void) -> ::std::os::raw::c_int,
    >,
    pub event_elapsed: ::std::option::Option<
        unsafe extern "C" fn(
            milliseconds: *mut f32,
            start: *mut ::std::os::raw::c_void,
            end: *mut ::std::os::raw::c_void,
        ) -> ::std::os::raw::c_int,
    >,
    pub version: ::std::option::Option<
        unsafe extern "C" fn(version: *mut ::std::os::raw::c_int) -> ::std::os::raw::c_int,
    >,
    pub load_code: ::std::option::Option<
        unsafe extern "C" fn(
            module: *mut *mut ::std::os::raw::c_void,
            elf: *const ::std::os::raw::c_void,
        ) -> ::std::os::raw::c_int,
    >,
    pub find_kernel: ::std::option::Option<
        unsafe extern "C" fn(
            kernel: *mut *mut ::std::os::raw::c_void,
            module: *mut ::std::os::raw::c_void,
            name: *const ::std::os::raw::c_char,
        ) -> ::std::os::raw::c_int,
    >,
    pub launch_kernel: ::std::option::Option<
        unsafe extern "C" fn(
            launch: *const hipprim_launch,
            columns: u32,
            rows: u32,
            arguments: *mut *mut ::std::os::raw::c_void,
        ) -> ::std::os::raw::c_int,
    >,
}
pub const HIPPRIM_BINNING_WAVES: _bindgen_ty_4 = 4;
pub type _bindgen_ty_4 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_bin_indices {
    pub indices: hipprim_indices,
    pub length: hipprim_length,
    pub bins: u32,
    pub faults: hipprim_faults,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_by_index_params {
    pub rows: hipprim_bin_indices,
    pub values: *const ::std::os::raw::c_void,
    pub output: *mut ::std::os::raw::c_void,
    pub folds: *mut ::std::os::raw::c_void,
    pub has_folds: *mut u8,
    pub blocks: u32,
    pub output_bytes: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_bin_keys_params {
    pub rows: hipprim_bin_indices,
    pub keys: *mut u32,
    pub offsets: *mut u64,
}
pub const HIPPRIM_ROW_WEIGHT: _bindgen_ty_5 = 16;
pub type _bindgen_ty_5 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_taken_rows {
    pub rows: hipprim_indices,
    pub length: hipprim_length,
    pub limit: u64,
    pub faults: hipprim_faults,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_take_strings_params {
    pub taken: hipprim_taken_rows,
    pub offsets: hipprim_indices,
    pub bytes: *const u8,
    pub bytes_len: u64,
    pub offsets_faults: hipprim_faults,
    pub offsets_out: hipprim_indices,
    pub bytes_out: *mut u8,
    pub room: u64,
    pub room_faults: hipprim_faults,
    pub total: *mut u64,
    pub look_back: hipprim_look_back,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_take_bits_params {
    pub taken: hipprim_taken_rows,
    pub bitmap: *const u8,
    pub first_bit: u64,
    pub output: *mut u8,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_mark_changes_params {
    pub keys: *const ::std::os::raw::c_void,
    pub marks: *mut u8,
    pub length: hipprim_length,
    pub keeps_marks: u32,
}
pub const HIPPRIM_TILES_PER_PIECE: _bindgen_ty_6 = 4;
pub type _bindgen_ty_6 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_reduce_params {
    pub segments: hipprim_segments,
    pub values: *const ::std::os::raw::c_void,
    pub output: *mut ::std::os::raw::c_void,
    pub length: hipprim_length,
    pub look_back: hipprim_look_back,
    pub piece_len: u32,
    pub piece_blocks: u32,
    pub row_shift: u32,
    pub share: u64,
    pub faults: hipprim_faults,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_arg_order {
    pub order: hipprim_number_order,
    pub nan_wins: u32,
    pub index_bytes: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_reduce_runs_params {
    pub heads: hipprim_key_column,
    pub keys: hipprim_moved_items,
    pub values: *const ::std::os::raw::c_void,
    pub folds: *mut ::std::os::raw::c_void,
    pub length: hipprim_length,
    pub look_back: hipprim_look_back,
    pub count: hipprim_indices,
    pub faults: hipprim_faults,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_scan_params {
    pub keys: hipprim_key_column,
    pub segments: hipprim_segments,
    pub before_tile: *const u64,
    pub faults: hipprim_faults,
    pub verdicts: hipprim_verdicts,
    pub values: *const ::std::os::raw::c_void,
    pub output: *mut ::std::os::raw::c_void,
    pub length: hipprim_length,
    pub look_back: hipprim_look_back,
    pub checking_blocks: u32,
    pub blocks_before: u32,
    pub row_shift: u32,
    pub exclusive: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_expand_params {
    pub segments: hipprim_segments,
    pub length: hipprim_length,
    pub numbers: hipprim_indices,
    pub ranks: hipprim_indices,
    pub faults: hipprim_faults,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_permute_params {
    pub source: *const ::std::os::raw::c_void,
    pub output: *mut ::std::os::raw::c_void,
    pub indices: hipprim_indices,
    pub length: hipprim_length,
    pub limit: u64,
    pub winners: hipprim_indices,
    pub words_per_item: u32,
    pub word_bytes: u32,
    pub scatter: u32,
    pub has_stand_in: u32,
    pub stand_in: [u64; 2usize],
    pub faults: hipprim_faults,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_sequence_params {
    pub output: hipprim_indices,
    pub length: hipprim_length,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_transform_params {
    pub output: *mut ::std::os::raw::c_void,
    pub length: hipprim_length,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_sorted_keys {
    pub keys: *const ::std::os::raw::c_void,
    pub length: hipprim_length,
    pub samples: *mut ::std::os::raw::c_void,
    pub lowest_level: u32,
    pub highest_level: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_take_samples_params {
    pub sorted: hipprim_sorted_keys,
    pub word_bytes: u32,
    pub words_per_item: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_search_params {
    pub sorted: hipprim_sorted_keys,
    pub needles: *const ::std::os::raw::c_void,
    pub length: hipprim_length,
    pub output: hipprim_indices,
    pub ends: hipprim_indices,
    pub flip: [u64; 2usize],
    pub counts_ties: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_merged_array {
    pub a: *const ::std::os::raw::c_void,
    pub b: *const ::std::os::raw::c_void,
    pub output: *mut ::std::os::raw::c_void,
    pub word_bytes: u32,
    pub words_per_item: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_merge_split {
    pub a: u64,
    pub b: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_merge_two_params {
    pub keys: hipprim_merged_array,
    pub values: hipprim_merged_array,
    pub a_length: hipprim_length,
    pub b_length: hipprim_length,
    pub length: hipprim_length,
    pub flip: [u64; 2usize],
    pub splits: *mut hipprim_merge_split,
    pub tiles: u32,
    pub tile_len: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_compact_params {
    pub marks: hipprim_key_column,
    pub bits: hipprim_argument,
    pub marks_first: u32,
    pub length: hipprim_length,
    pub look_back: hipprim_look_back,
    pub moved: hipprim_moved_items,
    pub others_from: hipprim_indices,
    pub has_starts: u32,
    pub pads_starts: u32,
    pub starts: hipprim_indices,
    pub lengths: hipprim_indices,
    pub ids: hipprim_indices,
    pub count: hipprim_indices,
    pub faults: hipprim_faults,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_mark_heads_params {
    pub keys: *const ::std::os::raw::c_void,
    pub marks: *mut u8,
    pub length: hipprim_length,
}
pub const HIPPRIM_BOUNDARY_TILES: _bindgen_ty_7 = 4;
pub type _bindgen_ty_7 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_count_boundaries_params {
    pub segments: hipprim_segments,
    pub length: hipprim_length,
    pub before_tile: *mut u64,
    pub tiles: u64,
    pub tile_len: u64,
    pub check: hipprim_offsets_check,
}
pub const HIPPRIM_MOST_FIELDS: _bindgen_ty_8 = 16;
pub type _bindgen_ty_8 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_validity {
    pub bits: *const u8,
    pub first: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_field {
    pub items: *const ::std::os::raw::c_void,
    pub stride: u64,
    pub flip: u64,
    pub infinity: u64,
    pub validity: hipprim_validity,
    pub bits: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_strings {
    pub offsets: hipprim_indices,
    pub bytes: *const u8,
    pub bytes_len: u64,
    pub rows: u64,
    pub validity: hipprim_validity,
    pub is_descending: u32,
    pub known_equal: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_string_key {
    pub prefix: u64,
    pub row: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_row_keys_params {
    pub strings: hipprim_strings,
    pub faults: hipprim_faults,
    pub fields: [hipprim_field; 16usize],
    pub field_count: u32,
    pub length: hipprim_length,
    pub output: *mut ::std::os::raw::c_void,
    pub keeps_marks: u32,
}
pub const HIPPRIM_PACKED_BYTES: _bindgen_ty_9 = 16;
pub type _bindgen_ty_9 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_key_text {
    pub piece: *mut u8,
    pub string_bytes: u64,
    pub offsets: *mut u64,
    pub first_string: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_fields_params {
    pub fields: [hipprim_field; 16usize],
    pub field_count: u32,
    pub is_first: u32,
    pub length: hipprim_length,
    pub output: *mut ::std::os::raw::c_void,
    pub output_bytes: u32,
    pub text: hipprim_key_text,
}
pub const HIPPRIM_REPEAT_ITEM_WORDS: _bindgen_ty_10 = 512;
pub type _bindgen_ty_10 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_clear_params {
    pub output: *mut u64,
    pub words: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_repeat_params {
    pub output: *mut ::std::os::raw::c_void,
    pub bytes: u64,
    pub length: hipprim_length,
    pub array_item_bytes: u64,
    pub bytes_before: u64,
    pub stride: u64,
    pub item_bytes: u32,
    pub item_in_memory: *const ::std::os::raw::c_void,
    pub item: [u32; 512usize],
}
pub const HIPPRIM_LEVELS_PER_PASS: _bindgen_ty_11 = 3;
pub const HIPPRIM_MOST_PASSES: _bindgen_ty_11 = 11;
pub type _bindgen_ty_11 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_packed_tile {
    pub first: u64,
    pub count: u64,
    pub first_segment: u64,
    pub segments: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_long_tile {
    pub segment_start: u64,
    pub segment_len: u64,
    pub index: u32,
    pub levels: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_long_segments {
    pub tiles: u64,
    pub contradicted: u64,
    pub needs_pass: [u64; 11usize],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_long_list {
    pub header: *mut hipprim_long_segments,
    pub tiles: *mut hipprim_long_tile,
    pub room: u64,
    pub tile_len: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_sort_side {
    pub keys: *mut ::std::os::raw::c_void,
    pub values: *mut ::std::os::raw::c_void,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_segment_sort_params {
    pub segments: hipprim_segments,
    pub check: hipprim_offsets_check,
    pub length: hipprim_length,
    pub input: hipprim_sort_side,
    pub output: hipprim_sort_side,
    pub other: hipprim_sort_side,
    pub flip: [u64; 2usize],
    pub window_len: u64,
    pub windows: u64,
    pub packed_tiles: *mut hipprim_packed_tile,
    pub rows_per_window: u64,
    pub merged: hipprim_long_list,
    pub splits: *mut u64,
    pub passes_after: u32,
    pub key_bytes: u32,
    pub value_bytes: u32,
}
pub const HIPPRIM_DIGIT_BITS: _bindgen_ty_12 = 8;
pub const HIPPRIM_DIGITS: _bindgen_ty_12 = 256;
pub const HIPPRIM_MOST_LEVELS: _bindgen_ty_12 = 8;
pub const HIPPRIM_ONE_RANK: _bindgen_ty_12 = 0;
pub const HIPPRIM_FEW_RANKS: _bindgen_ty_12 = 1;
pub const HIPPRIM_WIDE: _bindgen_ty_12 = 2;
pub const HIPPRIM_UNTRIED: _bindgen_ty_12 = 0;
pub const HIPPRIM_CROWDED: _bindgen_ty_12 = 1;
pub const HIPPRIM_DONE: _bindgen_ty_12 = 2;
pub const HIPPRIM_TILES_PER_TRIAL: _bindgen_ty_12 = 16;
pub const HIPPRIM_INPUT_SIDE: _bindgen_ty_12 = 0;
pub const HIPPRIM_OUTPUT_SIDE: _bindgen_ty_12 = 1;
pub const HIPPRIM_OTHER_SIDE: _bindgen_ty_12 = 2;
pub type _bindgen_ty_12 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_digit_map {
    pub least: u64,
    pub span: u64,
    pub shift: u32,
    pub scale: u32,
    pub depth: u32,
    pub may_be_sorted: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_long_bucket {
    pub first: u64,
    pub len: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_part {
    pub map: hipprim_digit_map,
    pub first: u64,
    pub len: u64,
    pub is_unsorted: u64,
    pub misled_above: u64,
    pub first_chunk: u32,
    pub counts: [u64; 256usize],
    pub widths: [u8; 256usize],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_chunk {
    pub first: u64,
    pub count: u32,
    pub part: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_last_tile {
    pub first: u64,
    pub count: u32,
    pub side: u16,
    pub needs_sort: u16,
    pub outcome: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_list_lengths {
    pub parts: [u32; 8usize],
    pub chunks: [u32; 8usize],
    pub last_tiles: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_last_tiles {
    pub list: *mut hipprim_last_tile,
    pub tile_len: u32,
    pub starts_in_place: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_count_params {
    pub from: hipprim_sort_side,
    pub to: hipprim_sort_side,
    pub length: hipprim_length,
    pub flip: u64,
    pub infinity: u64,
    pub lengths: *mut hipprim_list_lengths,
    pub long_buckets: *mut hipprim_long_bucket,
    pub parts: *mut hipprim_part,
    pub splitters: *mut ::std::os::raw::c_void,
    pub chunks: *mut hipprim_chunk,
    pub by_chunk: *mut u64,
    pub by_tile: *mut u16,
    pub last_tiles: hipprim_last_tiles,
    pub merged: hipprim_long_list,
    pub split_above: u64,
    pub one_level_reach: u64,
    pub tile_len: u32,
    pub tiles_per_chunk: u32,
    pub level: u32,
    pub levels_left: u32,
    pub from_side: u32,
    pub to_side: u32,
    pub blocks_per_part: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_finish_params {
    pub input: hipprim_sort_side,
    pub output: hipprim_sort_side,
    pub other: hipprim_sort_side,
    pub flip: u64,
    pub infinity: u64,
    pub lengths: *const hipprim_list_lengths,
    pub last_tiles: hipprim_last_tiles,
    pub drops_keys: u32,
}
pub const HIPPRIM_MAX_RUNS: _bindgen_ty_13 = 8;
pub type _bindgen_ty_13 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_sort_io {
    pub keys_in: *const ::std::os::raw::c_void,
    pub keys_out: *mut ::std::os::raw::c_void,
    pub values_in: *const ::std::os::raw::c_void,
    pub values_out: *mut ::std::os::raw::c_void,
    pub length: hipprim_length,
    pub idle_up_to: u64,
    pub last_up_to: u64,
    pub flip: [u64; 2usize],
    pub sample_shift: u32,
    pub samples: *mut ::std::os::raw::c_void,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_merge_pass {
    pub run_len: u64,
    pub runs: u32,
    pub tile_len: u32,
    pub tiles_per_group: u32,
    pub tiles: u32,
    pub splits: *mut u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_sort_tiles_params {
    pub io: hipprim_sort_io,
    pub flags: *mut u64,
    pub flag_words: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_merge_params {
    pub io: hipprim_sort_io,
    pub pass: hipprim_merge_pass,
    pub contradicted: *mut u64,
    pub claimed: *mut u32,
    pub passes_before: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_undo_pass_params {
    pub io: hipprim_sort_io,
    pub contradicted: *const u64,
    pub key_bytes: u32,
    pub value_bytes: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_find_splits_params {
    pub io: hipprim_sort_io,
    pub pass: hipprim_merge_pass,
    pub samples: *const ::std::os::raw::c_void,
    pub tiles_per_wave: u32,
    pub report_unsorted: *mut u64,
    pub only_if_unsorted: *const u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_key_table {
    pub keys: *const ::std::os::raw::c_void,
    pub len: u64,
}
pub const HIPPRIM_STARTS_GROUP: _bindgen_ty_14 = 1;
pub const HIPPRIM_IS_SPENT: _bindgen_ty_14 = 2;
pub const HIPPRIM_TIES_ITEMS: _bindgen_ty_14 = 16;
pub type _bindgen_ty_14 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_round_params {
    pub columns: hipprim_row_keys_params,
    pub ranges: *mut u64,
    pub skipped: u32,
    pub key_bytes: u32,
    pub is_rest: u32,
    pub rows: hipprim_indices,
    pub places: hipprim_indices,
    pub all_rows: hipprim_indices,
    pub marks: *mut u8,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_list_ties_params {
    pub look_back: hipprim_look_back,
    pub length: hipprim_length,
    pub marks: *const u8,
    pub skips_spent: u32,
    pub all_rows: hipprim_indices,
    pub rows: hipprim_indices,
    pub places: hipprim_indices,
    pub offsets: hipprim_indices,
    pub counts: *mut u64,
}
pub const HIPPRIM_TOP_DIGITS: _bindgen_ty_15 = 256;
pub const HIPPRIM_TOP_GRANULE: _bindgen_ty_15 = 512;
pub const HIPPRIM_TOP_WAVES: _bindgen_ty_15 = 8;
pub type _bindgen_ty_15 = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_top {
    pub segments: hipprim_segments,
    pub length: hipprim_length,
    pub compared: *const ::std::os::raw::c_void,
    pub order: hipprim_number_order,
    pub k: u64,
    pub keys: hipprim_moved_items,
    pub indices_out: hipprim_indices,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_top_few_params {
    pub top: hipprim_top,
    pub faults: hipprim_faults,
    pub lane_shift: u32,
    pub long_from: u32,
    pub piece_len: u32,
    pub is_cutting: u32,
    pub candidates: *mut ::std::os::raw::c_void,
    pub places: *mut u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_top_tally {
    pub before: u64,
    pub ties: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_top_many_params {
    pub top: hipprim_top,
    pub step: u32,
    pub blocks_per_segment: u32,
    pub counts: *mut u64,
    pub bests: *mut ::std::os::raw::c_void,
    pub tallies: *mut hipprim_top_tally,
    pub ranks: *mut ::std::os::raw::c_void,
    pub places: hipprim_indices,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipprim_take_first_params {
    pub top: hipprim_top,
    pub ranked: hipprim_indices,
    pub is_cut: u32,
}
