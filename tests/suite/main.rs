//! One suite for every back end. It runs on `Device::preferred()`.

mod columns;
mod configs;
mod counting;
mod custom_scan;
mod custom_sort;
mod errors;
mod every_record;
mod faults;
mod interop;
mod known_faults;
mod layouts;
mod lengths;
mod memory;
mod merge_and_search;
mod move_data;
mod properties;
mod runs;
mod runtime;
mod scan;
mod segmented_sort;
mod segments;
mod select;
mod sort;
mod strings_and_nulls;
mod struct_keys;
mod top_k;
