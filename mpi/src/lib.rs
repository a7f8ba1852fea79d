//! hipprim's sort and scans by key across GPUs and machines, with an MPI rank for each GPU.
//!
//! The ranks' slices, in rank order, are one array. Every rank of the communicator makes the same
//! call, and all get the same [`Error`] if any fails.
//!
//! ```
//! use hipprim_mpi::mpi::{self, traits::Communicator};
//!
//! let universe = mpi::initialize().expect("MPI starts once");
//! let world = universe.world();
//! let stream = hipprim_mpi::device_for_rank(&world)?.stream()?;
//!
//! let mut keys = stream.upload(&[world.rank() + world.size(), world.rank()])?;
//! hipprim_mpi::sort(&world, &stream, &mut keys)?;
//! assert_eq!(keys.to_vec()?, [2 * world.rank(), 2 * world.rank() + 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod device;
mod error;
mod exchange;
mod local;
mod packing;
mod ranks;
mod scan;
mod sort;
mod splits;
mod team;

pub use mpi;

pub use device::device_for_rank;
pub use error::{Error, Result};
pub use scan::{exclusive_scan_by_key, inclusive_scan_by_key};
pub use sort::{Sort, Traffic, sort, sort_pairs};
