//! What holds for the calls of every family.

pub mod configs;
mod derived_keys;
mod errors;
mod inputs;
mod knobs;
mod known_faults;
mod layouts;
pub mod lengths;
pub mod properties;
