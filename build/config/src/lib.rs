//! What `hipprim` and its build must agree on: architectures, configs, kernels and tuning tables.
//!
//! Use these types through `hipprim`. Whatever it does not re-export may change in any release.

pub mod algorithms;
pub mod arch;
pub mod check;
pub mod config;
pub mod description;
pub mod erased;
#[cfg(feature = "file")]
pub mod file;
pub mod install;
pub mod knobs;
pub mod shape;
pub mod table;
#[cfg(feature = "trials")]
pub mod trial;
