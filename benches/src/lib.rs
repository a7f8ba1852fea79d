//! What the benchmarks, the regression gate and the tuner share.

pub mod baseline;
pub mod cases;
pub mod inputs;
pub mod model;
pub mod modelled_figures;
pub mod peer;
pub mod scan_workload;
pub mod sort_workload;
pub mod workload;
