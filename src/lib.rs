//! Sorts, scans, reductions, selection and search for AMD GPUs: HIP kernels behind a safe, typed API.
//! The same kernels run on NVIDIA GPUs, and on the CPU for tests.
//!
//! ```
//! use hipprim::{Device, op};
//!
//! let stream = Device::preferred()?.stream()?;
//! let mut keys = stream.upload(&[3u32, 1, 3, 2])?;
//! let mut values = stream.upload(&[1.0f32, 2.0, 3.0, 4.0])?;
//! let mut totals = stream.buffer::<f32>(keys.len())?;
//!
//! hipprim::sort_pairs(&stream, &mut keys, &mut values)?;
//! hipprim::inclusive_scan_by_key(&stream, &keys, &values, &mut totals, op::Sum)?;
//! assert_eq!(totals.to_vec()?, [2.0, 4.0, 1.0, 4.0]);
//! # Ok::<(), hipprim::Error>(())
//! ```
//!
//! Turn on the `rocm` or `cuda` feature for a GPU. Start from [`Device`], [`Stream`] and [`Buffer`].
//! Each job has a one-line call, and an options value under it such as [`Sort`] or
//! [`ScanByKey`]. The manual is the `README.md` and the `docs` folder of the crate's source. Its page
//! `semantics.md` defines the words that these pages use, such as fold, run, row and segment.

mod algorithms;
mod error;
mod plan;
mod runtime;
mod sys;
mod types;

pub use bytemuck;
pub use half::{bf16, f16};
pub use hipprim_config::algorithms::fold::scan_config::{BlockScan, ScanByKeyConfig, Transfer};
pub use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;
pub use hipprim_config::arch::{Arch, Backend, UnknownArch};
pub use hipprim_config::check::ConfigError;
pub use hipprim_macros::{SortKey, functors};

pub use algorithms::compound::*;
pub use algorithms::fold::*;
pub use algorithms::map::*;
pub use algorithms::search::*;
pub use algorithms::select::*;
pub use algorithms::sort::*;
pub use error::{Error, Result};
pub use plan::layout::{Layout, Part};
pub use runtime::buffer::Buffer;
pub use runtime::device::Device;
pub use runtime::event::Event;
pub use runtime::pinned::PinnedBuffer;
pub use runtime::slice::DeviceSlice;
pub use runtime::stream::Stream;
pub use runtime::view::{View, ViewMut};
pub use sys::kernels::{built_archs, tuning_timed_on};
pub use types::argument::{
    Argument, Arguments, BitFlags, Positions, Table, bit_flags, positions, table,
};
pub use types::column::Column;
pub use types::functor::{
    ColumnMap, Comparator, Equality, Functor, Map, MapsInto, Operator, Predicate, ZipMap,
};
pub use types::index::{BinIndex, Index};
pub use types::input::{Flags, Input, Mapped, flags_of, map};
pub use types::key::Key;
pub use types::op;
pub use types::order::Order;
pub use types::segments::Segments;
pub use types::sort_key::SortKey;

/// What the tuner, and the code that `hipprim-build` writes, refer to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use std::borrow::Cow;

    pub use hipprim_config::config::Sizes;
    pub use hipprim_config::shape::Shape;
    pub use hipprim_config::table::{Row, Section, Table};

    pub use crate::sys::abi::hipprim_launch as Launch;
    pub use crate::sys::kernels::{CodeObject, Kernel, KernelSet, built_table};
    pub use crate::types::binding::Binding;
    pub use crate::types::sort_key::Fields;
    pub use crate::types::twin::check_twin;
}

#[cfg(doctest)]
#[doc = include_str!("../docs/interop.md")]
mod interop_page {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
