//! A description of each group of kernels: its knobs, and which instances a functor needs.
//!
//! The folders are those of `hip/hipprim/kernels`. Each family uses only those listed before it.

pub mod shared;

pub mod map;

pub mod select;

pub mod search;

pub mod fold;

pub mod sort;

pub mod compound;

use crate::description::Description;
use crate::erased::AnyConfig;

/// Every description.
pub fn all() -> impl Iterator<Item = &'static Description> + Clone {
    [shared::ALL, map::ALL, select::ALL, search::ALL, fold::ALL, sort::ALL, compound::ALL]
        .into_iter()
        .flatten()
}

/// Every type of config. Each has a section in a tuning file.
pub fn configs() -> impl Iterator<Item = &'static AnyConfig> + Clone {
    all().flat_map(|description| description.configs)
}
