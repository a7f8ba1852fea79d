//! Builds [hipprim](https://docs.rs/hipprim)'s kernels for your own comparators, operators and maps.
//! Call [`Functors`] from your `build.rs`.

mod built_in;
mod cargo;
mod code_objects;
mod cpp_source;
mod error;
mod flags;
mod functor;
mod functor_library;
mod functors;
mod gpus;
mod header;
mod jobs;
mod kernel_set;
mod library;
mod locate;
#[cfg(test)]
mod mock;
mod operators;
mod pairing;
mod preprocessed;
mod probe;
mod runtime_library;
mod rust;
mod rust_source;
mod targets;
mod toolchain;
mod tuning;
mod twins;
mod wrapper;

pub use error::Error;
pub use functors::Functors;

/// For hipprim's own build scripts and macros. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::built_in::build_library;
    pub use crate::rust::modules::variable_for;
    pub use crate::rust::signatures::KINDS;
    pub use crate::rust::unit_structs::add_unit_structs;
    pub use crate::toolchain::Toolchain;
    pub use hipprim_config::arch::Backend;
}
