#![doc = include_str!("../README.md")]

mod element;
mod error;
mod functor;
mod kernels;
mod layout;
mod merge_sort;
mod move_data;
pub mod op;
mod runtime;
mod scan_by_key;
mod scratch;
mod sys;
mod twin;

pub use bytemuck;
pub use half::{bf16, f16};
pub use hipprim_config::{
    Arch, Backend, BlockScan, ConfigError, MergeSortConfig, ScanByKeyConfig, Transfer, UnknownArch,
};

pub use element::{Index, Key};
pub use error::{Error, Result};
pub use functor::{Comparator, Equality, Functor, Operator};
pub use kernels::{built_archs, tuning_timed_on};
pub use layout::{Layout, Part};
pub use merge_sort::{
    Column, MergeSort, Order, argsort, argsort_columns, merge_sort, merge_sort_pairs,
};
pub use move_data::{gather, scatter};
pub use runtime::{Buffer, Device, DeviceSlice, Event, Stream, View, ViewMut};
pub use scan_by_key::{ScanByKey, exclusive_scan_by_key, inclusive_scan_by_key, segment_ids};

/// What the code that `hipprim-build` writes refers to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use std::borrow::Cow;

    pub use hipprim_config::{
        BlockScan, MergeSortConfig, Row, ScanByKeyConfig, Shape, Sizes, Table, Transfer,
    };

    pub use crate::functor::Binding;
    pub use crate::kernels::{Kernel, KernelSet};
    pub use crate::sys::abi::hipprim_launch as Launch;
    pub use crate::twin::check_twin;
}

#[cfg(doctest)]
#[doc = include_str!("../docs/interop.md")]
mod interop_page {}
