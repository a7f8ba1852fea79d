//! What the benchmarks, the regression gates and the tuner share.

pub mod algorithms;
pub mod baseline;
pub mod cases;
mod functors;
pub mod inputs;
pub mod model;
pub mod modelled_figures;
pub mod peer;
mod primitive;
mod real_keys;
mod simple;
#[cfg(feature = "tuner")]
pub mod tuner;
pub mod workload;
