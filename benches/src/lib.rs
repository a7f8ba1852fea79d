//! What the benchmarks, the regression gates and the tuner share.

pub mod algorithms;
pub mod baseline;
pub mod cases;
pub mod inputs;
pub mod model;
pub mod modelled_figures;
pub mod peer;
pub mod tuner;
pub mod workload;
