//! A stable merge sort and scan by key for AMD GPUs: HIP kernels behind a safe, typed API. The same
//! kernels run on NVIDIA GPUs, and on the CPU for tests.
//!
//! ```
//! use hipprim::{Device, op};
//!
//! let stream = Device::preferred()?.stream()?;
//! let mut keys = stream.upload(&[3u32, 1, 3, 2])?;
//! let mut values = stream.upload(&[1.0f32, 2.0, 3.0, 4.0])?;
//! let mut totals = stream.zeros::<f32>(keys.len())?;
//!
//! hipprim::merge_sort_pairs(&stream, &mut keys, &mut values)?;
//! hipprim::inclusive_scan_by_key(&stream, &keys, &values, &mut totals, op::Sum)?;
//! assert_eq!(totals.to_vec()?, [2.0, 4.0, 1.0, 4.0]);
//! # Ok::<(), hipprim::Error>(())
//! ```
//!
//! Turn on the `rocm` or `cuda` feature for a GPU. Start from [`Device`], [`Stream`] and [`Buffer`].
//! Each job has a one-line call, and an options value under it such as [`MergeSort`] or
//! [`ScanByKey`]. The manual is the `README.md` and the `docs` folder of the crate's source.

mod element;
mod error;
mod fill;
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

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
