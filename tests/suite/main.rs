//! One suite for every back end. It runs on `Device::preferred()`.

mod columns;
mod configs;
mod custom_scan;
mod custom_sort;
mod errors;
mod every_record;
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
mod segments;
mod select;
mod sort;
