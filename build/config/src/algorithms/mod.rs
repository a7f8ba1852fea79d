//! One description for each algorithm: its config, if it has one, and its kernels.

use crate::description::Description;

macro_rules! algorithms {
    ($($name:ident,)*) => {
        $(pub mod $name;)*

        /// In the order of a tuning file's sections.
        pub const ALL: &[Description] = &[$($name::DESCRIPTION),*];
    };
}

algorithms! {
    columns,
    fill,
    merge,
    merge_sort,
    permute,
    reduce,
    runs,
    scan_by_key,
    search,
    segmented_sort,
    segments,
    select,
    sequence,
    sort,
    top_k,
    transform,
}
