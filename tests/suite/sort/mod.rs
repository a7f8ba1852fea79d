//! The sorts, and top-k.

mod columns;
mod counting;
pub mod custom_sort;
mod every_record;
pub mod merging;
pub mod segmented;
mod strings_and_nulls;
mod struct_keys;
mod ties;
mod top_k;
